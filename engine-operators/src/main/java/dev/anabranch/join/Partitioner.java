package dev.anabranch.join;

import dev.anabranch.key.Buckets;
import dev.anabranch.key.KeyHasher;
import dev.anabranch.spill.Spiller;
import dev.anabranch.type.Hashing;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes one input of a join to {@link Partitions}. Each level of partitioning has a hash of its own. For one thread. */
final class Partitioner {
    private final int[] keyColumns;
    private final int fanOut;
    private final long seed;
    private final boolean keepsUnkeyed;

    /** Whether rows with equal keys are as good as one. A hot key then shrinks by a batch's worth at each level. */
    private final boolean dropsRepeats;

    private final KeyedRows keyed;
    private final KeyHasher hasher;
    private final Buckets buckets;
    private final List<PageWriter> writers;
    private int[] bucketOfRow = Scratch.NO_INTS;

    private Partitioner(JoinShape shape, boolean isLeft, int level, int fanOut, SpillSizes sizes) {
        this.fanOut = fanOut;
        JoinKind kind = shape.spec.kind();
        keyColumns = isLeft
                ? shape.leftKeys
                : IntStream.range(0, shape.leftKeys.length).toArray();
        keepsUnkeyed = isLeft ? kind.givesUnmatchedLeft() : shape.keepsUnkeyed;
        dropsRepeats = shape.spec.residual() == null && !(isLeft ? kind.givesLeftColumns() : kind.givesRightColumns());
        seed = Hashing.ofWord(shape.context.seed(), level);
        keyed = new KeyedRows(shape.spec);
        hasher = KeyHasher.ofLeading(keyColumns.length);
        buckets = new Buckets(fanOut + 1);
        Schema schema = isLeft ? shape.left : shape.flagged;
        Spiller spiller = shape.context.spill().newSpiller();
        writers = Stream.generate(() -> new PageWriter(schema, sizes.memory(), spiller, sizes.pageBytes(fanOut)))
                .limit(fanOut + 1L)
                .toList();
    }

    static Partitioner ofLeft(JoinShape shape, int level, int fanOut, SpillSizes sizes) {
        return new Partitioner(shape, true, level, fanOut, sizes);
    }

    /** For {@linkplain JoinShape#flagged flagged} rows. */
    static Partitioner ofRight(JoinShape shape, int level, int fanOut, SpillSizes sizes) {
        return new Partitioner(shape, false, level, fanOut, sizes);
    }

    void add(Batch batch) {
        int count = batch.rowCount();
        Batch keys = batch.project(keyColumns);
        long[] hashes = hasher.hash(keys, seed);
        bucketOfRow = Scratch.atLeast(bucketOfRow, count);
        Buckets.chooseByHash(hashes, count, fanOut, bucketOfRow);
        for (int i = 0, unkeyed = keyed.findOthers(keys); i < unkeyed; i++) {
            bucketOfRow[keyed.rows()[i]] = fanOut;
        }
        buckets.fill(bucketOfRow, count);
        for (int bucket = 0; bucket < (keepsUnkeyed ? fanOut + 1 : fanOut); bucket++) {
            int start = buckets.start(bucket);
            int end = dropsRepeats ? dropRepeats(keys, hashes, start, buckets.end(bucket)) : buckets.end(bucket);
            writers.get(bucket).add(batch, buckets.rows(), start, end);
        }
    }

    /** Removes from a stretch of the listed rows those that equal the one before, and returns its new end. */
    private int dropRepeats(Batch keys, long[] hashes, int start, int end) {
        int[] rows = buckets.rows();
        int kept = Math.min(start + 1, end);
        for (int i = kept; i < end; i++) {
            if (hashes[rows[i]] != hashes[rows[kept - 1]] || !areEqual(keys, rows[i], rows[kept - 1])) {
                rows[kept++] = rows[i];
            }
        }
        return kept;
    }

    private static boolean areEqual(Batch keys, int a, int b) {
        for (int column = 0; column < keys.columnCount(); column++) {
            Vector key = keys.column(column);
            if (key.isNull(a) != key.isNull(b) || (!key.isNull(a) && key.compare(a, key, b) != 0)) {
                return false;
            }
        }
        return true;
    }

    /** All rows since the last call. */
    Partitions finish() {
        return new Partitions(writers.stream().map(PageWriter::finish).toList());
    }

    void close() {
        writers.forEach(PageWriter::close);
    }
}
