package dev.anabranch.operator;

import dev.anabranch.key.Sieve;
import dev.anabranch.vector.Batch;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;

/**
 * One lane of an operator. The engine calls it from one thread at a time, though not always the same thread. Whatever
 * a method throws fails the query and reaches its reader.
 */
@FunctionalInterface
public interface Operator extends AutoCloseable {
    /** Does a bounded amount of work, about a batch's worth, without blocking, and says what should happen next. */
    Step step();

    /** The memory that {@link #spill} could free now. State that lanes share is for their factory to report. */
    default long spillableBytes() {
        return 0;
    }

    /**
     * Moves a page or so of state toward the disk. While memory is short and this is a large holder, it is called
     * between any two steps, again and again, even while the batch last emitted is still on loan; repeated calls must
     * bring {@link #spillableBytes} to 0.
     */
    default void spill() {}

    /** Passes on what the operator above has {@linkplain Input#offer offered} for an output column. It may be ignored. */
    default void onOffer(int column, Sieve sieve) {}

    /** Called when the lane leaves its worker, at the end of a slice or to wait. */
    default void pause() {}

    /** Tells a lane's sink that its rows have entered or left a split. If it returns true, it is stepped next. */
    default boolean cross(Step.SplitBoundary boundary) {
        return false;
    }

    /**
     * Whether it keeps rows past the end of their split. It is then told of boundaries in place of the sink, by {@link
     * #cross}, and passes each on as a step of its own.
     */
    default boolean holdsSplitsBack() {
        return false;
    }

    /** Called once: when it is done, when its output is no longer needed, or when the query ends. */
    @Override
    default void close() {}

    /** An operator that turns each input batch into one output batch, which may be empty. */
    static Operator mapping(Input input, UnaryOperator<Batch> map) {
        return mapping(input, map, (sieve, column) -> {});
    }

    /** The same, for an operator that has a use for the sieves that it is {@linkplain #onOffer offered}. */
    static Operator mapping(Input input, UnaryOperator<Batch> map, ObjIntConsumer<Sieve> useSieve) {
        return new Operator() {
            @Override
            public Step step() {
                Batch batch = input.poll();
                return batch == null ? input.needOrDone() : Step.emit(map.apply(batch));
            }

            @Override
            public void onOffer(int column, Sieve sieve) {
                useSieve.accept(sieve, column);
            }
        };
    }
}
