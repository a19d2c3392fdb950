package dev.anabranch.window;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.sort.KeyRanks;
import dev.anabranch.sort.SortedRanges;
import dev.anabranch.spill.PageShelf;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.BatchBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A window's stored rows in blocks, by their position in its order, and where its partitions and peers start. Lanes add
 * ranges at the same time, and all may read it once it is {@linkplain #completion complete}.
 */
final class OrderedRows {
    /** A block's entries in the lists, which grow by half. */
    private static final int BYTES_PER_BLOCK = 112;

    private final KeyRanks keys;
    private final int partitionKeys;
    private final long count;
    private final Schema schema;
    private final MemoryAccount memory;
    private final List<PageShelf.Page> blocks = new ArrayList<>();
    private final LongArrayList blockStarts = new LongArrayList();
    private final Marks partitions = new Marks();
    private final Marks peers = new Marks();
    private final CompletableFuture<Boolean> completion = new CompletableFuture<>();

    /** Ranges that have come before their turn. */
    private final Map<Long, PackedRange> waiting = new HashMap<>();

    private @Nullable PackedRange lastPlaced;
    private long nextRange;
    private long placedRows;
    private long groups;

    OrderedRows(SortedRanges ranges, BoundWindow window, MemoryAccount memory) {
        this.memory = memory;
        keys = ranges.keys();
        count = ranges.rowCount();
        partitionKeys = window.partitionKeyCount();
        schema = window.storedSchema();
        if (count == 0) {
            completion.complete(true);
        }
    }

    void add(long number, PackedRange range) {
        memory.reserve((long) BYTES_PER_BLOCK * range.blocks.size());
        if (placeInTurn(number, range)) {
            completion.complete(true);
        }
    }

    /** Returns whether that has placed the last rows. */
    private synchronized boolean placeInTurn(long number, PackedRange range) {
        waiting.put(number, range);
        for (PackedRange next = waiting.remove(nextRange); next != null; next = waiting.remove(++nextRange)) {
            place(next);
        }
        if (placedRows == count) {
            blockStarts.addLong(count);
            partitions.add(count, groups);
            peers.add(count, groups);
        }
        return placedRows == count;
    }

    private void place(PackedRange range) {
        BatchBuffer seam = new BatchBuffer(schema);
        if (lastPlaced != null) {
            seam.append(lastPlaced.ends.batch(), null, 1, 1);
            seam.append(range.ends.batch(), null, 0, 1);
        }
        if (lastPlaced == null || !keys.tie(seam.batch(), 0, 1, keys.keyCount())) {
            peers.add(placedRows, ++groups);
        }
        if (lastPlaced == null || !keys.tie(seam.batch(), 0, 1, partitionKeys)) {
            partitions.add(placedRows, groups);
        }
        partitions.addAll(range.partitions, placedRows, groups);
        peers.addAll(range.peers, placedRows, groups);
        groups += range.groups;
        for (PageShelf.Page block : range.blocks) {
            blocks.add(block);
            blockStarts.addLong(placedRows);
            placedRows += block.rowCount();
        }
        lastPlaced = range;
    }

    CompletableFuture<Boolean> completion() {
        return completion;
    }

    Schema schema() {
        return schema;
    }

    int blockCount() {
        return blocks.size();
    }

    PageShelf.Page block(int index) {
        return blocks.get(index);
    }

    /** The position of a block's first row; for {@link #blockCount}, the number of rows. */
    long startOf(int block) {
        return blockStarts.getLong(block);
    }

    /** The block that a position is in; for the end of all rows, {@link #blockCount}. */
    int blockAt(long position) {
        return Marks.lastUpTo(blockStarts, position);
    }

    Marks partitions() {
        return partitions;
    }

    Marks peers() {
        return peers;
    }
}
