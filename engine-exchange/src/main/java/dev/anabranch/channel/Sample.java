package dev.anabranch.channel;

import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.SplittableRandom;

/** A random sample of one producer's keys, which thins out as more rows come. For one thread. */
final class Sample {
    private final Schema schema;
    private final int[] columns;
    private final int targetRows;
    private final SplittableRandom random;
    private BatchBuffer rows;
    private long weight = 1;
    private long untilNext;

    Sample(Schema input, Schema keys, int targetRows, long seed) {
        this.targetRows = targetRows;
        schema = keys;
        columns = input.indexesOf(keys.names());
        random = new SplittableRandom(seed);
        rows = new BatchBuffer(keys);
    }

    void add(Batch batch) {
        Batch keys = batch.project(columns);
        for (; untilNext < batch.rowCount(); untilNext += 1 + random.nextLong(2 * weight - 1)) {
            rows.append(keys, null, (int) untilNext, 1);
            if (rows.rowCount() == 2 * targetRows) {
                halve();
            }
        }
        untilNext -= batch.rowCount();
    }

    private void halve() {
        Batch all = rows.batch();
        rows = new BatchBuffer(schema);
        for (int pair = 0; pair < targetRows; pair++) {
            rows.append(all, null, 2 * pair + random.nextInt(2), 1);
        }
        weight *= 2;
    }

    Batch rows() {
        return rows.batch();
    }

    /** How many input rows each sampled row stands for. */
    long weight() {
        return weight;
    }
}
