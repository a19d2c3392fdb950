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

    /** Called once, after every lane has closed, however the query ends. */
    @Override
    default void close() {}
}
