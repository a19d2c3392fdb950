package dev.anabranch.table;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.HostCall;
import dev.anabranch.expression.Parameter;
import dev.anabranch.loop.RowFilter;
import dev.anabranch.term.Binder;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Dictionary;
import dev.anabranch.vector.Vector;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Some of a table's rows, drawn when first needed, on which conditions are tried. */
final class RowSample {
    private static final int ROWS = 4096;
    private static final int MOST_TEXT_BYTES = 4 << 20;

    private final Schema schema;
    private final List<Segment> segments;
    private final long rowCount;
    private @Nullable Batch rows;

    RowSample(Schema schema, List<Segment> segments, long rowCount) {
        this.schema = schema;
        this.segments = segments;
        this.rowCount = rowCount;
    }

    /** Empty if the condition needs a parameter, would run a host's code, or fails on the sample. */
    OptionalDouble selectivity(Expression condition) {
        if (rowCount == 0 || !standsAlone(condition)) {
            return OptionalDouble.empty();
        }
        Batch sample = rows();
        try {
            RowFilter filter = new RowFilter(Binder.bindCondition(condition, schema), Long.MAX_VALUE);
            // What no sampled row meets is rare, not impossible.
            return OptionalDouble.of(Math.max(0.5, filter.apply(sample).rowCount()) / sample.rowCount());
        } catch (QueryException onSomeRow) {
            return OptionalDouble.empty();
        }
    }

    private static boolean standsAlone(Expression expression) {
        return !expression.anyNode(node -> node instanceof Parameter || node instanceof HostCall);
    }

    private synchronized Batch rows() {
        if (rows == null) {
            rows = draw();
        }
        return rows;
    }

    /** One row from each of equal stretches of the table, so every row of a small one. */
    private Batch draw() {
        long textBytes = segments.stream().mapToLong(RowSample::plainTextBytes).sum();
        double affordable = (double) rowCount * MOST_TEXT_BYTES / (double) Math.max(1, textBytes);
        long count = Math.max(1, Math.min(Math.min(ROWS, rowCount), (long) affordable));
        SplittableRandom random = new SplittableRandom(rowCount);
        BatchBuffer drawn = new BatchBuffer(schema);
        int segment = 0;
        long first = 0;
        for (long i = 0; i < count; i++) {
            long row = random.nextLong(i * rowCount / count, (i + 1) * rowCount / count);
            while (row >= first + segments.get(segment).rows().rowCount()) {
                first += segments.get(segment++).rows().rowCount();
            }
            drawn.append(segments.get(segment).rows(), null, (int) (row - first), 1);
        }
        return drawn.batch();
    }

    /** The bytes of a split's text, judging a column with a dictionary by its mean entry. */
    private static long plainTextBytes(Segment segment) {
        Batch rows = segment.rows();
        long bytes = 0;
        for (int i = 0; i < rows.columnCount(); i++) {
            Vector column = rows.column(i);
            if (column.type().isBytes()) {
                Dictionary dictionary = column.dictionary();
                int values = dictionary == null ? rows.rowCount() : dictionary.size();
                bytes += (long) column.bytes().length * rows.rowCount() / values;
            }
        }
        return bytes;
    }
}
