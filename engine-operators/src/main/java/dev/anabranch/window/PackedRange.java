package dev.anabranch.window;

import dev.anabranch.sort.Chunk;
import dev.anabranch.sort.SortedRanges;
import dev.anabranch.spill.PageShelf;
import dev.anabranch.type.Column;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * One sorted range, packed in blocks but not yet placed among the others. Its rows get one more column, which says what
 * starts at each. For the first row that takes the range before, so it is left open.
 */
final class PackedRange {
    static final byte STARTS_PEERS = 1;
    static final byte STARTS_PARTITION = 2;
    static final Column CHANGES = Column.notNull("changes", Type.INT);

    private static final byte STARTS_BOTH = STARTS_PARTITION | STARTS_PEERS;
    private static final int BATCHES_PER_BLOCK = 2;
    private static final int MIN_BLOCK_ROWS = 64;
    private static final int MAX_BLOCK_BYTES = 256 << 10;

    final List<PageShelf.Page> blocks = new ArrayList<>();
    final Marks partitions = new Marks();
    final Marks peers = new Marks();

    /** Its first row and its last. */
    final BatchBuffer ends;

    /** How many groups of peers start after its first row. */
    long groups;

    PackedRange(Chunk chunk, SortedRanges ranges, BoundWindow window, int batchRows) {
        int count = chunk.rowCount();
        int[] order = chunk.order();
        ends = new BatchBuffer(window.storedSchema());
        ends.append(chunk.batch(), order, 0, 1);
        ends.append(chunk.batch(), order, count - 1, 1);

        byte[] changes = new byte[count];
        for (int key = 0; key < ranges.keys().keyCount(); key++) {
            chunk.markChanges(key, changes, key < window.partitionKeyCount() ? STARTS_BOTH : STARTS_PEERS);
        }
        byte[] byRow = new byte[count];
        for (int i = 0; i < count; i++) {
            byRow[order[i]] = changes[i];
        }
        Batch rows = chunk.batch().beside(Batch.of(count, Vector.of(CHANGES.type(), Storage.of(byRow))));

        int chunkWeight = ranges.sizes().chunkWeight();
        int mostRows = Math.max(
                MIN_BLOCK_ROWS, Math.min(BATCHES_PER_BLOCK * batchRows, chunkWeight / window.workingBytesPerRow()));
        int mostBytes = Math.min(MAX_BLOCK_BYTES, chunkWeight / 2);
        for (int from = 0, to; from < count; from = to) {
            to = from + chunk.codec().pack(rows, order, from, Math.min(mostRows, count - from), mostBytes);
            blocks.add(ranges.shelf().add(chunk.codec(), 0));
            long groupsAfter = groups + countGroups(changes, from, to);
            mark(partitions, STARTS_PARTITION, changes, from, to, groupsAfter);
            mark(peers, STARTS_PEERS, changes, from, to, groupsAfter);
            groups = groupsAfter;
        }
    }

    private void mark(Marks marks, int bit, byte[] changes, int from, int to, long groupsAfter) {
        int first = from;
        while (first < to && (changes[first] & bit) == 0) {
            first++;
        }
        if (first == to) {
            return;
        }
        int last = to - 1;
        while ((changes[last] & bit) == 0) {
            last--;
        }
        marks.add(first, groups + countGroups(changes, from, first + 1));
        marks.add(last, groupsAfter - countGroups(changes, last + 1, to));
    }

    private static int countGroups(byte[] changes, int from, int to) {
        int count = 0;
        for (int i = from; i < to; i++) {
            count += changes[i] & STARTS_PEERS;
        }
        return count;
    }
}
