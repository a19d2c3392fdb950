package dev.anabranch.channel;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.spill.Spiller;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowQueue;
import dev.anabranch.store.RowReader;
import dev.anabranch.vector.Batch;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The producer's end of a range exchange without given bounds. It holds back its whole input, on disk if memory is
 * short, because a sample of only the first rows misleads when the input is sorted. Then it sends it.
 */
final class SamplingSender implements Operator, Input {
    private final LaneContext lane;
    private final Sample sample;
    private final SampledBounds barrier;
    private final BiFunction<Input, Batch, Operator> senderFor;
    private final RowQueue held;
    private final RowReader reader;
    private final RowReader spillReader;
    private final Spiller spiller;
    private boolean arrived;
    private boolean replayed;
    private @Nullable Operator sender;

    SamplingSender(
            OperatorContext context,
            LaneContext lane,
            Sample sample,
            SampledBounds barrier,
            BiFunction<Input, Batch, Operator> senderFor) {
        this.lane = lane;
        this.sample = sample;
        this.barrier = barrier;
        this.senderFor = senderFor;
        RowLayout layout = new RowLayout(context.outputSchema());
        held = new RowQueue(layout, context.memory());
        reader = new RowReader(layout, context.batchRows());
        spillReader = new RowReader(layout, context.batchRows());
        spiller = context.spill().newSpiller();
    }

    @Override
    public Step step() {
        if (sender != null) {
            return sender.step();
        }
        Input input = lane.input(0);
        Batch batch = input.poll();
        if (batch != null) {
            sample.add(batch);
            held.add(batch, null, 0, batch.rowCount());
        }
        if (!input.isFinished()) {
            return input.need();
        } else if (!arrived) {
            arrived = true;
            barrier.arrive(lane.handle(), sample);
        }
        Batch bounds = barrier.bounds();
        if (bounds == null) {
            return Step.await(barrier);
        }
        sender = senderFor.apply(this, bounds);
        return Step.YIELD;
    }

    @Override
    public long spillableBytes() {
        return held.bytes();
    }

    @Override
    public void spill() {
        held.spill(spillReader, spiller);
    }

    @Override
    public void pause() {
        if (sender != null) {
            sender.pause();
        }
    }

    @Override
    public @Nullable Batch poll() {
        Batch batch = held.poll(reader, spiller);
        replayed = batch == null;
        return batch;
    }

    @Override
    public boolean isFinished() {
        return replayed;
    }

    @Override
    public Step need() {
        return Step.YIELD;
    }

    @Override
    public void close() {
        held.dropMemory();
    }
}
