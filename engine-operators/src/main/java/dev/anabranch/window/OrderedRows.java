package dev.anabranch.window;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.SharedWork;
import dev.anabranch.sort.KeyRanks;
import dev.anabranch.sort.RowSorter;
import dev.anabranch.sort.SortedRanges;
import dev.anabranch.store.RowStore;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A window's stored rows by their position in its order, and where its partitions and peers start. Thread-safe. */
final class OrderedRows {
    /** The rows in a task that goes through positions. */
    static final int BLOCK_ROWS = 16_384;

    private static final int PAGE_ROWS = MemoryAccount.PAGE_BYTES / Integer.BYTES;
    private static final int COMPARED_ROWS = 1_024;
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

    private final SortedRanges ranges;
    private final MemoryAccount memory;
    private final int partitionKeys;
    private final int count;
    private final byte[][] addresses;
    private final Marks partitions;
    private final Marks peers;
    private final Queue<RowSorter> idleSorters = new ConcurrentLinkedQueue<>();

    OrderedRows(SortedRanges ranges, int partitionKeys, MemoryAccount memory) {
        this.ranges = ranges;
        this.partitionKeys = partitionKeys;
        this.memory = memory;
        count = (int) ranges.store().rowCount();
        addresses = new byte[(count + PAGE_ROWS - 1) / PAGE_ROWS][];
        Arrays.setAll(
                addresses, page -> memory.takeBytes(Integer.BYTES * Math.min(PAGE_ROWS, count - page * PAGE_ROWS)));
        partitions = new Marks(count, memory);
        peers = new Marks(count, memory);
    }

    /** The work that fills it, once the ranges have been cut. */
    List<SharedWork.Phase> phases() {
        return List.of(
                new SharedWork.Phase(ranges.rangeCount(), this::sort),
                new SharedWork.Phase(blockCount(), this::mark),
                new SharedWork.Phase(1, unused -> {
                    idleSorters.forEach(RowSorter::close);
                    idleSorters.clear();
                    partitions.finish();
                    peers.finish();
                }));
    }

    private void sort(int range) {
        RowSorter sorter = idleSorters.poll();
        if (sorter == null) {
            sorter = new RowSorter(ranges.keys(), memory);
        }
        int[] sorted = ranges.sort(range, sorter);
        for (int i = 0, first = ranges.rowsBefore(range), size = ranges.rowCount(range); i < size; i++) {
            INTS.set(addresses[(first + i) / PAGE_ROWS], (first + i) % PAGE_ROWS * Integer.BYTES, sorted[i]);
        }
        idleSorters.add(sorter);
    }

    private void mark(int block) {
        int from = block * BLOCK_ROWS;
        int to = from + Math.min(BLOCK_ROWS, count - from);
        int[] compared = new int[Math.min(COMPARED_ROWS, to - from) + 1];
        long[] scratch = new long[compared.length];
        long[] changes = new long[COMPARED_ROWS / Long.SIZE];
        KeyRanks keys = ranges.keys();
        for (int first = from; first < to; first += COMPARED_ROWS) {
            int size = Math.min(COMPARED_ROWS, to - first);
            for (int i = 0; i <= size; i++) {
                compared[i] = address(Math.max(0, first + i - 1));
            }
            Arrays.fill(changes, 0);
            for (int key = 0; key < keys.keyCount(); key++) {
                keys.markChanges(store(), key, compared, size + 1, scratch, changes);
                if (key == partitionKeys - 1) {
                    partitions.set(first, changes, size);
                }
            }
            peers.set(first, changes, size);
        }
    }

    int count() {
        return count;
    }

    int blockCount() {
        return (count + BLOCK_ROWS - 1) / BLOCK_ROWS;
    }

    RowStore store() {
        return ranges.store();
    }

    int address(int position) {
        return (int) INTS.get(addresses[position / PAGE_ROWS], position % PAGE_ROWS * Integer.BYTES);
    }

    Marks partitions() {
        return partitions;
    }

    Marks peers() {
        return peers;
    }

    void close() {
        for (byte[] page : addresses) {
            memory.giveBack(page);
        }
    }
}
