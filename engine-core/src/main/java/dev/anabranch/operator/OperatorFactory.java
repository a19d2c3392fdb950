package dev.anabranch.operator;

/** One operator within one query: the state that its lanes share. Lanes call it from any thread, at the same time. */
@FunctionalInterface
public interface OperatorFactory extends AutoCloseable {
    /** Opens one lane of the operator's output, after every sink has finished. */
    Operator open(LaneContext lane);

    /**
     * Opens one lane of the sink that takes a {@linkplain Need#whole blocking} input. A sink reads its lane's input 0
     * and emits nothing.
     */
    default Operator openSink(int input, LaneContext lane) {
        throw new UnsupportedOperationException("an operator with a blocking input must implement openSink");
    }

    /**
     * How many lanes the output can keep busy. Asked once, after every sink has finished, of a parallel operator with no
     * streaming input. It may be given fewer or more.
     */
    default int usefulLanes() {
        return Integer.MAX_VALUE;
    }

    /**
     * The memory that {@link #spill} could free now, apart from what lanes report as their own. It must not block: read
     * a volatile or atomic count.
     */
    default long spillableBytes() {
        return 0;
    }

    /**
     * Moves a page or so of shared state toward the disk, such as what finished sinks have left. While memory is short
     * any worker calls it, several at once, whether or not a lane of the operator is running, but never after {@link
     * #close}. Repeated calls must bring {@link #spillableBytes} to 0.
     */
    default void spill() {}

    /** Called once, after every lane has closed, however the query ends. */
    @Override
    default void close() {}
}
