package dev.anabranch.stream;

import dev.anabranch.key.Sieve;
import dev.anabranch.memory.WorkingMemory;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.Step;
import dev.anabranch.spill.RowGauge;
import dev.anabranch.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a batch into views that are small enough to copy in one step. A selection or a constant can show one long value
 * thousands of times at no cost, so operators that repeat rows cut what they give, and those that store whole batches
 * what they take. For one thread.
 */
public final class BatchCutter {
    private static final int MOST_TEXT_BYTES = WorkingMemory.FREE_BYTES;

    private final RowGauge gauge = new RowGauge();
    private Batch batch = Batch.of(0);
    private int nextRow;
    private int endRow;

    /** The first view of a batch, which must stay until the last has been used. */
    public Batch first(Batch whole) {
        batch = whole;
        nextRow = 0;
        endRow = whole.rowCount();
        return next();
    }

    public boolean hasNext() {
        return nextRow < endRow;
    }

    public Batch next() {
        int from = nextRow;
        int count = gauge.fit(batch, null, from, endRow - from, 0, MOST_TEXT_BYTES);
        nextRow += count;
        return count == endRow ? batch : batch.slice(from, count);
    }

    /** An input whose batches are cut. */
    public static Input cutting(Input input) {
        BatchCutter cutter = new BatchCutter();
        return new Input() {
            @Override
            public @Nullable Batch poll() {
                if (cutter.hasNext()) {
                    return cutter.next();
                }
                Batch whole = input.poll();
                return whole == null ? null : cutter.first(whole);
            }

            @Override
            public boolean isFinished() {
                return !cutter.hasNext() && input.isFinished();
            }

            @Override
            public Step need() {
                return cutter.hasNext() ? Step.YIELD : input.need();
            }

            @Override
            public void offer(int column, Sieve sieve) {
                input.offer(column, sieve);
            }

            @Override
            public void close() {
                cutter.nextRow = cutter.endRow;
                input.close();
            }
        };
    }
}
