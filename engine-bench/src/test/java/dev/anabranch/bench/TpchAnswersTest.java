package dev.anabranch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.Answers;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.bench.tpch.QueryText;
import dev.anabranch.bench.tpch.TpchData;
import dev.anabranch.bench.tpch.TpchQueries;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.vector.Row;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TpchAnswersTest {
    /** Splits are small, so that every lane can have some of even the smallest table. */
    private static final TpchData DATA = new TpchData(0.01, table -> table.splitRows(45));

    private static DuckDb duckDb;

    @BeforeAll
    static void openPeer() throws SQLException {
        duckDb = new DuckDb(1);
    }

    @AfterAll
    static void closePeer() throws SQLException {
        duckDb.close();
    }

    private static Workload query(String name, long seed) {
        return TpchQueries.all(DATA, seed).get(name).get();
    }

    @ParameterizedTest
    @CsvSource({"q1, 0", "q3, 0", "q6, 0", "q1, 7", "q3, 7", "q6, 7"})
    void agreesWithDuckDbInEverySetting(String name, long seed) throws SQLException {
        Workload query = query(name, seed);
        List<List<Object>> expected = duckDb.answer(query);
        assertThat(expected).isNotEmpty();

        AtomicInteger sharedScans = new AtomicInteger();

        EverySetting.run((engine, options, lanes, setting) -> {
            try (Query run = engine.start(query.plan(), options.withFusionAfter(seed == 0 ? Long.MAX_VALUE : 0))) {
                assertThat(Answers.difference(query, run.toList(), expected))
                        .as(setting)
                        .isEmpty();
                if (run.profile().nodes().stream().anyMatch(TpchAnswersTest::isSharedScan)) {
                    sharedScans.incrementAndGet();
                }
            }
        });
        assertThat(sharedScans)
                .as("of 18 parallel settings, those whose lanes shared a table")
                .hasValueGreaterThan(8);
    }

    private static boolean isSharedScan(NodeProfile node) {
        return node.name().equals("scan") && Collections.max(node.rowsPerLane()) < node.rows();
    }

    /** A worker may take every split before another has started, so here the lanes take turns, step by step. */
    @ParameterizedTest
    @ValueSource(strings = {"q1", "q3", "q6"})
    void agreesWithDuckDbWhenEveryLaneHasRowsOfEveryTable(String name) throws SQLException {
        Workload workload = query(name, 0);
        List<List<Object>> expected = duckDb.answer(workload);
        try (Engine engine = Engine.builder()
                .workers(0)
                .slice(Duration.ZERO)
                .laneChooser(runnable -> 0)
                .build()) {
            for (int lanes : new int[] {2, 7, 32}) {
                try (Query query = engine.start(
                        workload.plan(), engine.options().withForcedLanes(lanes).withChannelDepth(1))) {
                    assertThat(Answers.difference(workload, query.toList(), expected))
                            .isEmpty();
                    assertThat(query.profile().nodes())
                            .filteredOn(node -> node.name().equals("scan"))
                            .hasSameSizeAs(workload.tables())
                            .allSatisfy(scan -> assertThat(scan.rowsPerLane())
                                    .hasSize(lanes)
                                    .doesNotContain(0L));
                }
            }
            assertThat(engine.memoryInUse()).isZero();
        }
    }

    static Stream<String> allQueries() {
        return TpchQueries.all(DATA, 0).keySet().stream();
    }

    @ParameterizedTest
    @MethodSource("allQueries")
    void agreesWithDuckDbOnOtherConstants(String name) throws SQLException {
        Workload workload = query(name, 11);
        try (Engine engine = Engine.builder().workers(2).build()) {
            List<Row> rows = workload.run(engine, engine.options().withForcedLanes(3));
            assertThat(Answers.difference(workload, rows, duckDb.answer(workload)))
                    .isEmpty();
            assertThat(engine.memoryInUse()).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("allQueries")
    void agreesWithTheGeneratorsOwnAnswerToTheDigitsThatItGives(String name) {
        List<List<String>> expected = QueryText.bundledAnswer(name);
        List<Row> rows;
        try (Engine engine = Engine.builder().workers(2).build()) {
            rows = query(name, 0).run(engine, engine.options().withForcedLanes(7));
            assertThat(engine.memoryInUse()).isZero();
        }

        assertThat(rows).isNotEmpty().hasSameSizeAs(expected);
        for (int i = 0; i < rows.size(); i++) {
            assertThat(rows.get(i).values()).zipSatisfy(expected.get(i), (value, text) -> {
                if (value instanceof BigDecimal decimal) {
                    BigDecimal given = new BigDecimal(text);
                    int scale = Math.min(given.scale(), decimal.scale());
                    assertThat(decimal.setScale(scale, RoundingMode.HALF_UP))
                            .isEqualTo(given.setScale(scale, RoundingMode.HALF_UP));
                } else {
                    assertThat(String.valueOf(value)).isEqualTo(text);
                }
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"q1", "q3", "q6"})
    void aSeedChangesTheConstants(String name) {
        assertThat(query(name, 7).sql())
                .isEqualTo(query(name, 7).sql())
                .isNotEqualTo(query(name, 0).sql());
    }
}
