package dev.anabranch.testing;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.convert.RecordClass;
import dev.anabranch.convert.TableText;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.key.RowOrder;
import dev.anabranch.sample.FormGenerator;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.RowWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows that a check holds as the Java values which the engine would give for them. */
record Rows(Schema schema, List<List<@Nullable Object>> values) {
    private static final int MOST_SHOWN = 12;

    /** From records, lists, arrays or {@link Row}s, all matched by position, or for one column from bare values. */
    static Rows of(Schema schema, Collection<?> rows) {
        BatchBuffer buffer = new BatchBuffer(schema);
        RowWriter writer = new RowWriter(schema, schema, buffer);
        for (Object row : rows) {
            List<?> cells = cellsOf(row);
            if (cells.size() != schema.size()) {
                throw new QueryException(
                        ErrorCategory.INVALID_VALUE,
                        "the row " + cells + " does not fit the columns " + schema.names());
            }
            for (int i = 0; i < cells.size(); i++) {
                writer.set(i, cells.get(i));
            }
            writer.endRow();
        }
        return new Rows(schema, FormGenerator.rowsOf(buffer.batch()));
    }

    private static List<?> cellsOf(@Nullable Object row) {
        return switch (row) {
            case List<?> list -> list;
            case Row whole -> whole.values();
            case Record record ->
                Arrays.<@Nullable Object>asList(new RecordClass<>(record.getClass()).valuesOf(record));
            case Object[] array -> Arrays.asList(array);
            case null, default -> Collections.<@Nullable Object>singletonList(row);
        };
    }

    /** A source's rows, as one lane reads them. */
    static Rows of(TableSource source) {
        try (Engine engine = Engine.builder().workers(0).build();
                Query query = engine.start(Plan.scan(source))) {
            return new Rows(
                    source.schema(), query.toList().stream().map(Row::values).toList());
        }
    }

    int size() {
        return values.size();
    }

    Rows with(List<List<@Nullable Object>> others) {
        return new Rows(schema, others);
    }

    Rows select(List<String> columns) {
        int[] indexes = schema.indexesOf(columns);
        List<List<@Nullable Object>> narrow = new ArrayList<>();
        for (List<@Nullable Object> row : values) {
            List<@Nullable Object> cells = new ArrayList<>();
            IntStream.of(indexes).forEach(index -> cells.add(row.get(index)));
            narrow.add(cells);
        }
        return new Rows(Schema.of(columns.stream().map(schema::column).toList()), narrow);
    }

    Batch toBatch() {
        return new FormGenerator(FormGenerator.Style.PLAIN, new Random(0)).batch(schema, values);
    }

    List<Row> toRows() {
        Batch batch = toBatch();
        return IntStream.range(0, size())
                .mapToObj(row -> new Row(schema, batch, row))
                .toList();
    }

    /** Compares rows, given by their numbers, as the engine does. */
    Comparator<Integer> order(List<SortKey> keys) {
        Batch batch = toBatch();
        RowOrder order = new RowOrder(schema, keys);
        return (a, b) -> order.compare(batch, a, order, batch, b);
    }

    Rows sortedBy(List<SortKey> keys) {
        return with(IntStream.range(0, size())
                .boxed()
                .sorted(order(keys))
                .map(values::get)
                .toList());
    }

    /** The first few, a line each, to follow a heading. */
    static String show(List<List<@Nullable Object>> rows) {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < Math.min(rows.size(), MOST_SHOWN); i++) {
            lines.append("\n    ").append(format(rows.get(i)));
        }
        return lines + (rows.size() > MOST_SHOWN ? "\n    and " + (rows.size() - MOST_SHOWN) + " more" : "");
    }

    static String format(List<@Nullable Object> row) {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (Object value : row) {
            text.add(value instanceof String string ? "'" + TableText.escaped(string) + "'" : JavaValues.format(value));
        }
        return text.toString();
    }
}
