package dev.anabranch.support;

import dev.anabranch.Plan;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Rows that a test holds as Java objects, to work out an answer from and to scan. */
public record SampleTable(Schema schema, List<List<Object>> rows) {
    private static final int SPLITS = 9;

    public static SampleTable of(Schema schema, int rowCount, IntFunction<List<Object>> row) {
        return new SampleTable(
                schema, IntStream.range(0, rowCount).mapToObj(row).toList());
    }

    /** A table of one nullable column. */
    public static SampleTable column(String name, Type type, Object... values) {
        return of(Schema.of(Column.nullable(name, type)), values.length, i -> Collections.singletonList(values[i]));
    }

    /** A scan of the rows in several splits. */
    public Plan scan() {
        MemoryTable.Builder table = MemoryTable.builder("sample", schema).splitRows(Math.max(1, rows.size() / SPLITS));
        rows.forEach(row -> table.addRow(row.toArray()));
        return Plan.scan(table.build());
    }
}
