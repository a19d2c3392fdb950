package dev.anabranch.bench.sql;

import dev.anabranch.bench.harness.Workload;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.RowWriter;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** TPC-H workloads as Calcite's SQL, and their answers in the form in which those of plans are checked. */
public final class TpchSql {
    private TpchSql() {}

    /** Calcite reserves {@code value}, and has neither {@code substr} nor {@code date()} without a function library. */
    public static String text(Workload workload) {
        return workload.sql()
                .replaceAll("\\bvalue\\b", "\"value\"")
                .replace("substr(", "substring(")
                .replaceAll("date\\(('[^']*')\\)", "DATE $1")
                .replace(";", "");
    }

    static Set<TableSource> tables(List<Workload> workloads) {
        return workloads.stream()
                .<TableSource>flatMap(workload -> workload.tables().stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The values in the types that the statement declares, so that wrong metadata fails too. */
    static List<Row> asRows(List<List<@Nullable Object>> values, PreparedStatement statement) throws SQLException {
        Schema schema = SqlDatabase.schemaOf(statement);
        BatchBuffer buffer = new BatchBuffer(schema);
        RowWriter writer = new RowWriter(schema, schema, buffer);
        for (List<@Nullable Object> row : values) {
            for (int i = 0; i < row.size(); i++) {
                writer.set(i, row.get(i));
            }
            writer.endRow();
        }
        Batch batch = buffer.batch();
        return IntStream.range(0, values.size())
                .mapToObj(row -> new Row(schema, batch, row))
                .toList();
    }
}
