package dev.anabranch.sort;

import dev.anabranch.operator.OperatorContext;
import dev.anabranch.spill.PageShelf;
import dev.anabranch.spill.RowCodec;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory of one sort: the pages of its piles, and the chunks that lanes borrow to work on them. Thread-safe. */
final class SortSpace {
    final OperatorContext context;
    final Schema schema;
    final KeyRanks keys;
    final long rowsNeeded;
    final PageShelf shelf;
    private final int sorts;
    private final Deque<Chunk> idle = new ArrayDeque<>(0);
    private volatile long idleBytes;
    private volatile int lanes = 1;

    /** {@code sorts} is how many such sorts work side by side. */
    SortSpace(OperatorContext context, Schema schema, List<SortKey> keys, long rowsNeeded, int sorts) {
        this.context = context;
        this.schema = schema;
        this.keys = new KeyRanks(schema, keys);
        this.rowsNeeded = rowsNeeded;
        this.sorts = sorts;
        shelf = new PageShelf(context.memory(), context.spill());
    }

    /** Says how many lanes are at work from now on. */
    void setLanes(int count) {
        lanes = count;
    }

    int lanes() {
        return lanes;
    }

    Sizes sizes() {
        return Sizes.of(context, schema.size(), sorts, lanes);
    }

    Chunk borrow() {
        Chunk chunk = pollIdle();
        return chunk != null ? chunk : new Chunk(schema, keys, context.memory());
    }

    void giveBack(Chunk chunk) {
        chunk.clear();
        long bytes = chunk.charge();
        synchronized (this) {
            idle.push(chunk);
            idleBytes += bytes;
        }
    }

    private synchronized @Nullable Chunk pollIdle() {
        Chunk chunk = idle.poll();
        if (chunk != null) {
            idleBytes -= chunk.charge();
        }
        return chunk;
    }

    /** Packs listed rows onto a pile. */
    void pack(RowCodec codec, Batch batch, int[] rows, int from, int to, Pile pile, Sizes sizes) {
        for (int next = from; next < to; ) {
            int packed = codec.pack(batch, rows, next, to - next, sizes.fragmentBytes(schema.size()));
            pile.add(codec, packed, shelf, sizes, false);
            next += packed;
        }
    }

    long spillableBytes() {
        return shelf.spillableBytes() + idleBytes;
    }

    void spill() {
        if (shelf.spill() == 0) {
            dropIdleChunk();
        }
    }

    private boolean dropIdleChunk() {
        Chunk chunk = pollIdle();
        if (chunk != null) {
            chunk.close();
        }
        return chunk != null;
    }

    void dropIdleChunks() {
        boolean hasMore = true;
        while (hasMore) {
            hasMore = dropIdleChunk();
        }
    }

    void close() {
        shelf.close();
        dropIdleChunks();
    }
}
