package dev.anabranch.operator;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.RowWriter;

/** One lane of an {@link AccumulatingDefinition}. It hands on what the state has written before it asks for more. */
final class Accumulating implements Operator {
    private final Input input;
    private final AccumulatingDefinition.State state;
    private final MemoryAccount memory;
    private final int batchRows;
    private final BatchBuffer written;
    private final RowWriter writer;
    private long reservedBytes;
    private int emitted;
    private boolean isFinished;

    Accumulating(OperatorContext context, Input input, AccumulatingDefinition.State state) {
        this.input = input;
        this.state = state;
        memory = context.memory();
        batchRows = context.batchRows();
        written = new BatchBuffer(context.outputSchema());
        writer = new RowWriter(context.outputSchema(), context.outputSchema(), written);
    }

    @Override
    public Step step() {
        if (emitted == written.rowCount()) {
            written.clear();
            emitted = 0;
            Batch batch = input.poll();
            if (batch != null) {
                state.add(batch, writer);
            } else if (!input.isFinished()) {
                return input.need();
            } else if (isFinished) {
                return Step.DONE;
            } else {
                finishSome();
            }
            long growth = Math.max(0, written.retainedBytes() - reservedBytes);
            memory.reserve(growth);
            reservedBytes += growth;
        }
        Batch next = written.batch().slice(emitted, Math.min(batchRows, written.rowCount() - emitted));
        emitted += next.rowCount();
        return Step.emit(next);
    }

    /** A call that writes nothing has done other work, which is enough for one step. */
    private void finishSome() {
        int before;
        do {
            before = written.rowCount();
            isFinished = state.finish(writer);
        } while (!isFinished && written.rowCount() > before && written.rowCount() < batchRows);
    }

    @Override
    public long spillableBytes() {
        return state.spillableBytes();
    }

    @Override
    public void spill() {
        state.spill();
    }

    @Override
    public void close() {
        memory.release(reservedBytes);
        state.close();
    }
}
