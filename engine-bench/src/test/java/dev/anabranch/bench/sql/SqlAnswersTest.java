package dev.anabranch.bench.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.Answers;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.bench.tpch.TpchData;
import dev.anabranch.bench.tpch.TpchQueries;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SqlAnswersTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(printed, true, StandardCharsets.UTF_8);

    private String report() {
        return printed.toString(StandardCharsets.UTF_8);
    }

    @Test
    void tpchTextsGiveDuckDbsAnswersWithNoFallback() throws SQLException {
        List<Workload> workloads = TpchQueries.all(new TpchData(0.01), 7).values().stream()
                .map(Supplier::get)
                .toList();
        QueryOptions parallel = QueryOptions.defaults().withForcedLanes(3);
        try (Engine engine =
                        Engine.builder().workers(2).defaultOptions(parallel).build();
                SqlDatabase database = SqlDatabase.on(engine, TpchSql.tables(workloads));
                DuckDb peer = new DuckDb(1)) {
            for (Workload workload : workloads) {
                String sql = TpchSql.text(workload);
                assertThat(database.fallsBack(sql)).as(workload.name()).isFalse();
                try (PreparedStatement statement = database.prepare(sql)) {
                    List<Row> rows = TpchSql.asRows(SqlDatabase.run(statement), statement);
                    assertThat(Answers.difference(workload, rows, peer.answer(workload)))
                            .as(workload.name())
                            .isEmpty();
                }
            }
            assertThat(engine.memoryInUse()).isZero();
        }
    }

    @Test
    void generatedSubqueriesGiveDuckDbsAnswers() throws SQLException {
        Checks checks = new Checks();

        new SqlDifferential(checks).run(0, 75, 2, out);

        try (Engine idle = Engine.builder().workers(1).build()) {
            assertThat(checks.report(idle, out)).as(this::report).isTrue();
        }
        assertThat(report()).containsPattern("75 SQL queries were compared, [4-7]\\d of them with rows");
    }

    @Test
    void aTestOfAnUnknownInIsNeverNull() throws SQLException {
        Schema schema = Schema.of(Column.notNull("k", Type.INT), Column.nullable("a", Type.INT));
        MemoryTable table = MemoryTable.builder("t", schema).addRow(1, null).build();
        String in = "(k IN (SELECT a FROM t))";
        try (Engine engine = Engine.builder().workers(1).build();
                SqlDatabase database = SqlDatabase.on(engine, List.of(table))) {
            assertThat(database.run("SELECT %1$s IS FALSE, %1$s IS TRUE, %1$s IS NOT TRUE, %1$s IS NOT FALSE FROM t"
                            .formatted(in)))
                    .containsExactly(List.of(false, false, true, true));
            assertThat(engine.memoryInUse()).isZero();
        }
    }

    @Test
    void aLogicScriptPassesAndFailsQueryByQuery() throws SQLException {
        LogicScript script = LogicScript.parse("""
                statement ok
                CREATE TABLE pet(age INTEGER, name VARCHAR(9))

                statement ok
                INSERT INTO pet(name, age) VALUES ('', 10), ('Rex', 9), ('Tom', NULL)

                query IT rowsort
                SELECT age, name FROM pet
                ----
                10
                (empty)
                9
                Rex
                NULL
                Tom

                query I valuesort
                SELECT age - 8 FROM pet WHERE age > 0
                ----
                2 values hashing to 6ddb4095eb719e2a9f0a3f95677d24e0

                query I nosort
                SELECT count(*) FROM pet
                ----
                4

                query I nosort
                SELECT sum(n) FROM UNNEST(ARRAY[1, 2]) AS t(n)
                ----
                3
                """);

        assertThat(LogicTests.run(List.of(script), 2, out)).isFalse();

        assertThat(report()).contains("[3] instead of [4]", "passed=3 failed=1 fallbacks=1");
    }
}
