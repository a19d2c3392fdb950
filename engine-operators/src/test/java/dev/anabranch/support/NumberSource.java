package dev.anabranch.support;

import dev.anabranch.Plan;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.List;
import java.util.stream.LongStream;

/** Sources of one column, {@code n}, that counts from 0. */
public final class NumberSource {
    public static final Schema SCHEMA = Schema.of(Column.notNull("n", Type.BIGINT));

    private NumberSource() {}

    public static GeneratedSource of(int splits, long rowsPerSplit) {
        return new GeneratedSource(SCHEMA, splits, rowsPerSplit, (index, row) -> row.setLong(0, index));
    }

    public static GeneratedSource endless() {
        return of(8, Long.MAX_VALUE / 8);
    }

    public static Plan scan(int splits, long rowsPerSplit) {
        return Plan.scan(of(splits, rowsPerSplit));
    }

    public static Batch batch(long... values) {
        return Batch.of(values.length, Vector.of(Type.BIGINT, Storage.of(values)));
    }

    /** The rows from {@code from} up to but without {@code to}. */
    public static List<List<Object>> rows(long from, long to) {
        return LongStream.range(from, to).mapToObj(n -> List.<Object>of(n)).toList();
    }
}
