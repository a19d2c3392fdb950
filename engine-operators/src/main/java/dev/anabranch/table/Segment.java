package dev.anabranch.table;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Comparison;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Operation;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/** The rows of one split, and the range of each column whose words are in the order of its values. */
record Segment(Batch rows, List<LongSummaryStatistics> ranges) {
    /** A condition that some ranges rule out. */
    record Bound(int column, Operation operation, long word) {
        /** The condition as a bound, if it compares such a column with a literal that the column's type holds exactly. */
        static Optional<Bound> of(Expression condition, Schema schema) {
            return Comparison.of(condition).flatMap(comparison -> {
                int column = schema.indexOf(comparison.column());
                Type type = schema.column(column).type();
                if (!type.isOneInteger() || comparison.literal().value() == null) {
                    return Optional.empty();
                }
                try {
                    long word = VectorBuffer.constant(type, comparison.literal().value())
                            .getLong(0);
                    return Optional.of(new Bound(column, comparison.operation(), word));
                } catch (QueryException notOfThisType) {
                    return Optional.empty();
                }
            });
        }

        boolean admits(long min, long max) {
            return switch (operation) {
                case EQUAL -> min <= word && word <= max;
                case LESS -> min < word;
                case LESS_OR_EQUAL -> min <= word;
                case GREATER -> max > word;
                case GREATER_OR_EQUAL -> max >= word;
                default -> min != word || max != word;
            };
        }
    }

    static Segment of(Batch rows) {
        List<LongSummaryStatistics> ranges = new ArrayList<>();
        for (int i = 0; i < rows.columnCount(); i++) {
            Vector column = rows.column(i);
            ranges.add(ColumnEncoder.rangeOf(column, column.type().isOneInteger() ? rows.rowCount() : 0));
        }
        return new Segment(rows, ranges);
    }

    static LongSummaryStatistics rangeOf(List<Segment> segments, int column) {
        LongSummaryStatistics range = new LongSummaryStatistics();
        segments.forEach(segment -> range.combine(segment.ranges.get(column)));
        return range;
    }

    boolean mayMeet(List<Bound> bounds) {
        for (Bound bound : bounds) {
            LongSummaryStatistics range = ranges.get(bound.column);
            if (range.getCount() == 0 || !bound.admits(range.getMin(), range.getMax())) {
                return false;
            }
        }
        return true;
    }
}
