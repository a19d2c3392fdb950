package dev.anabranch.table;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.Limits;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.scan.OrderCheck;
import dev.anabranch.source.Bounds;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.RowWriter;
import dev.anabranch.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * An immutable table on the heap. Each column takes the narrowest integer form that holds it, repetitive text gets a
 * dictionary, and a split whose smallest and largest values rule out a condition is skipped. Statistics are worked
 * out when a planner first asks for them.
 *
 * <pre>{@code
 * MemoryTable users = MemoryTable.builder("users", schema).addRow(1L, "Ada").addRow(2L, null).build();
 * }</pre>
 */
public final class MemoryTable implements TableSource {
    private final String name;
    private final Schema schema;
    private final List<SortKey> order;
    private final List<Segment> segments;
    private final long rowCount;
    private final RowSample sample;
    private final Map<Integer, DistinctValues> distinctValues = new ConcurrentHashMap<>();

    private MemoryTable(String name, Schema schema, List<SortKey> order, List<Segment> segments) {
        this.name = name;
        this.schema = schema;
        this.order = order;
        this.segments = segments;
        rowCount = segments.stream()
                .mapToLong(segment -> segment.rows().rowCount())
                .sum();
        sample = new RowSample(schema, segments, rowCount);
    }

    public static Builder builder(String name, Schema schema) {
        return new Builder(name, schema);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(rowCount);
    }

    @Override
    public OptionalLong distinctCount(String column) {
        return OptionalLong.of(distinctValues(column).count());
    }

    /** Known only of columns that hold integers from a range not much wider than the table is long. */
    @Override
    public boolean isUnique(String column) {
        return schema.column(column).type().isOneInteger()
                && distinctValues(column).isUnique();
    }

    private DistinctValues distinctValues(String column) {
        return distinctValues.computeIfAbsent(
                schema.indexOf(column), index -> DistinctValues.of(segments, index, rowCount));
    }

    /** Known of columns whose values are integers of one word, as those of dates and narrow decimals are. */
    @Override
    public Optional<Bounds> bounds(String column) {
        Type type = schema.column(column).type();
        LongSummaryStatistics range = Segment.rangeOf(segments, schema.indexOf(column));
        LongFunction<Object> value = word -> JavaValues.fromWords(type, word >> 63, word);
        return range.getCount() == 0
                ? Optional.empty()
                : Optional.of(new Bounds(value.apply(range.getMin()), value.apply(range.getMax())));
    }

    @Override
    public OptionalDouble selectivity(Expression condition) {
        return sample.selectivity(condition);
    }

    @Override
    public List<SortKey> order() {
        return order;
    }

    @Override
    public FilterSupport supports(Expression condition) {
        return Segment.Bound.of(condition, schema).isPresent() ? FilterSupport.PARTIAL : FilterSupport.NONE;
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        List<Segment.Bound> bounds = request.filters().stream()
                .flatMap(filter -> Segment.Bound.of(filter, schema).stream())
                .toList();
        List<Split> splits = new ArrayList<>();
        for (Segment segment : segments) {
            if (segment.mayMeet(bounds)) {
                splits.add(() -> request.readBatch(segment.rows()));
            }
        }
        return splits;
    }

    /** Collects a table's rows. A row that is refused is left out, and the builder stays usable. For one thread. */
    public static final class Builder {
        private static final int SPLIT_TEXT_BYTES = 4 << 20;

        private final String name;
        private final Schema schema;
        private final BatchBuffer buffer;
        private final RowWriter writer;
        private final List<ColumnEncoder> encoders;
        private final List<Integer> splitSizes = new ArrayList<>();
        private List<SortKey> order = List.of();
        private int splitRows = 65_536;
        private boolean built;

        private Builder(String name, Schema schema) {
            Limits.COLUMNS.check(schema.size());
            this.name = name;
            this.schema = schema;
            buffer = new BatchBuffer(schema);
            writer = new RowWriter(schema, schema, buffer);
            encoders = schema.types().stream().map(ColumnEncoder::of).toList();
        }

        /** Declares the order in which rows are added, which {@link #build} checks. */
        public Builder sortedBy(SortKey... keys) {
            schema.indexesOf(SortKey.columnsOf(List.of(keys)));
            order = List.of(keys);
            return this;
        }

        /** The most rows in a split from now on, 65,536 by default. Smaller splits balance and skip more finely. */
        public Builder splitRows(int rows) {
            if (rows < 1) {
                throw new IllegalArgumentException("a split must have at least 1 row, not " + rows);
            }
            splitRows = rows;
            return this;
        }

        /** Adds a row of the Java objects that {@code docs/types.md} lists, one per column, with null for NULL. */
        public Builder addRow(@Nullable Object... values) {
            if (values.length != schema.size()) {
                throw new QueryException(
                        ErrorCategory.INVALID_VALUE,
                        "a row of " + name + " has " + values.length + " values for the columns " + schema.names());
            }
            return add(row -> {
                for (int i = 0; i < values.length; i++) {
                    row.set(i, values[i]);
                }
            });
        }

        /** Adds a row whose columns a function sets, without boxing. */
        public Builder add(Consumer<RowWriter> row) {
            requireUnbuilt();
            try {
                row.accept(writer);
            } catch (RuntimeException | Error e) {
                writer.dropRow();
                throw e;
            }
            writer.endRow();
            if (buffer.rowCount() >= splitRows || buffer.textBytes() >= SPLIT_TEXT_BYTES) {
                endSplit();
            }
            return this;
        }

        private void endSplit() {
            if (buffer.rowCount() > 0) {
                for (int i = 0; i < encoders.size(); i++) {
                    encoders.get(i).add(buffer.column(i));
                }
                splitSizes.add(buffer.rowCount());
                buffer.clear();
            }
        }

        public MemoryTable build() {
            requireUnbuilt();
            built = true;
            endSplit();
            List<List<Vector>> columns =
                    encoders.stream().map(ColumnEncoder::finish).toList();
            OrderCheck check = order.isEmpty() ? null : new OrderCheck(name, schema, order);
            List<Segment> segments = new ArrayList<>();
            for (int size : splitSizes) {
                int index = segments.size();
                Batch rows = Batch.of(
                        size, columns.stream().map(column -> column.get(index)).toArray(Vector[]::new));
                if (check != null) {
                    check.check(rows);
                }
                segments.add(Segment.of(rows));
            }
            return new MemoryTable(name, schema, order, segments);
        }

        private void requireUnbuilt() {
            if (built) {
                throw new IllegalStateException("the table " + name + " has been built");
            }
        }
    }
}
