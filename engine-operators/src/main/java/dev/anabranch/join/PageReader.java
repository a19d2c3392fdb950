package dev.anabranch.join;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.Step;
import dev.anabranch.spill.Spiller;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pages as an input that never has to be waited for. They stay on disk. For one thread. */
final class PageReader implements Input {
    private final List<Page> pages;
    private final Spiller spiller;
    private final BatchBuffer buffer;
    private int next;

    PageReader(List<Page> pages, Schema schema, Spiller spiller) {
        this.pages = pages;
        this.spiller = spiller;
        buffer = new BatchBuffer(schema);
    }

    @Override
    public @Nullable Batch poll() {
        if (isFinished()) {
            return null;
        }
        spiller.readKeeping(pages.get(next++).receipt(), buffer);
        return buffer.batch();
    }

    @Override
    public boolean isFinished() {
        return next >= pages.size();
    }

    @Override
    public Step need() {
        return Step.YIELD;
    }

    @Override
    public void close() {
        next = Integer.MAX_VALUE;
    }
}
