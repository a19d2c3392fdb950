package dev.anabranch.scan;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.expression.Expression;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.RunMode;
import dev.anabranch.support.SampleTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Dictionary;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableSourceTest extends EngineFixture {
    private static final Schema ABC = Schema.of(
            Column.notNull("a", Type.BIGINT), Column.nullable("b", Type.VARCHAR), Column.notNull("c", Type.DOUBLE));

    /** The rows {@code (i, "b" + i, i / 2)} for 0 to 9. Given any condition, it leaves out the first five. */
    private static final class Recording implements TableSource {
        final List<ScanRequest> requests = Collections.synchronizedList(new ArrayList<>());
        private final FilterSupport support;

        Recording(FilterSupport support) {
            this.support = support;
        }

        @Override
        public Schema schema() {
            return ABC;
        }

        @Override
        public FilterSupport supports(Expression condition) {
            return condition.columns().equals(Set.of("a")) ? support : FilterSupport.NONE;
        }

        @Override
        public List<Split> splits(ScanRequest request) {
            requests.add(request);
            Iterator<Long> rest =
                    LongStream.range(request.filters().isEmpty() ? 0 : 5, 10).iterator();
            return List.of(() -> request.readRows(row -> {
                if (!rest.hasNext()) {
                    return false;
                }
                long i = rest.next();
                row.setLong(0, i).set(1, "b" + i).setDouble(2, i / 2.0);
                return true;
            }));
        }
    }

    @Test
    void isAskedOnceForJustTheColumnsThatAreUsedInItsOwnOrder() {
        Recording source = new Recording(TableSource.FilterSupport.NONE);
        Plan plan = Plan.scan(source)
                .withColumn("unused", col("b"))
                .filter(col("a").eq(3))
                .select("c", "a");

        assertThat(checked.rows(plan, lanes(4).withBatchRows(3))).containsExactly(row(1.5, 3L));
        assertThat(source.requests).singleElement().satisfies(request -> {
            assertThat(request.columns().names()).containsExactly("a", "c");
            assertThat(request.batchRows()).isEqualTo(3);
        });
    }

    @Test
    void isAskedForNoColumnIfRowsAreOnlyCounted() {
        Recording source = new Recording(TableSource.FilterSupport.NONE);
        assertRows(Plan.scan(source).aggregate(count()), List.of(row(10L)));
        assertRows(Plan.scan(source).offset(3).select(lit(1).as("one")).aggregate(sum("one")), List.of(row(7L)));
        assertRows(Plan.scan(source).select(new String[0]), Collections.nCopies(10, List.of()));
        assertThat(source.requests)
                .isNotEmpty()
                .allMatch(request -> request.columns().size() == 0);
    }

    @Test
    void aConditionThatIsPartlySupportedIsPassedOnAndStillTested() {
        Recording source = new Recording(TableSource.FilterSupport.PARTIAL);
        Plan plan = Plan.scan(source)
                .filter(col("a").ge(7))
                .filter(col("c").lt(4.5))
                .select("b");

        assertRows(plan, List.of(row("b7"), row("b8")));
        assertThat(source.requests.get(0).filters()).singleElement().hasToString("a >= 7");
    }

    @Test
    void aConditionThatIsExactlySupportedIsLeftToTheSourceWithItsColumn() {
        Recording source = new Recording(TableSource.FilterSupport.EXACT);
        Plan filtered = Plan.scan(source).filter(col("a").ge(5));

        assertRows(filtered.filter(col("c").lt(3.5)).select("b"), List.of(row("b5"), row("b6")));
        assertThat(source.requests.get(0).columns().names()).containsExactly("b", "c");
        assertThat(filtered.explain()).doesNotContain("filter").contains("given 1 condition");
    }

    @Test
    void aConditionThatCanFailOrStandsAboveALimitIsNotPassedOn() {
        Recording source = new Recording(TableSource.FilterSupport.EXACT);
        assertRows(
                Plan.scan(source)
                        .filter(col("c").gt(0).and(lit(10).dividedBy(col("a")).eq(5)))
                        .select("a"),
                List.of(row(2L)));
        assertRows(Plan.scan(source).limit(6).filter(col("a").ge(5)).select("a"), List.of(row(5L)));
        assertThat(source.requests)
                .isNotEmpty()
                .allMatch(request -> request.filters().isEmpty());
    }

    static Stream<Arguments> arrays() {
        boolean[] secondIsNull = {false, true, false};
        Storage text = Storage.ofBytes("xaéb".getBytes(StandardCharsets.UTF_8), new int[] {1, 2, 4, 5});
        Dictionary words = new Dictionary(Type.VARCHAR, text.withNulls(secondIsNull), 3);
        Vector longs = Vector.of(Type.BIGINT, Storage.of(new long[] {4, Long.MIN_VALUE, 6, 7}));
        return Stream.of(
                Arguments.of(Vector.of(Type.BOOLEAN, Storage.of(new byte[] {1, 0, 1})), row(true, false, true)),
                Arguments.of(Vector.of(Type.BIGINT, Storage.of(new byte[] {-128, 0, 127})), row(-128L, 0L, 127L)),
                Arguments.of(
                        Vector.of(Type.INT, Storage.of(new short[] {-300, 9, 9}).withNulls(secondIsNull)),
                        row(-300, null, 9)),
                Arguments.of(
                        Vector.of(Type.decimal(38, 0), Storage.of(new int[] {-1, 0, 1})),
                        row(new BigDecimal(-1), BigDecimal.ZERO, BigDecimal.ONE)),
                Arguments.of(
                        Vector.of(Type.decimal(38, 0), Storage.ofWide(new long[] {1, -1, 0}, new long[] {0, -1, 1})),
                        row(new BigDecimal("18446744073709551616"), new BigDecimal(-1), BigDecimal.ONE)),
                Arguments.of(
                        Vector.of(Type.DOUBLE, Storage.of(new double[] {1.5, -2, Double.NaN})),
                        row(1.5, -2.0, Double.NaN)),
                Arguments.of(Vector.of(Type.VARCHAR, text), row("a", "é", "b")),
                Arguments.of(Vector.of(words, Storage.of(new byte[] {2, 1, 2})), row("b", null, "b")),
                Arguments.of(Vector.of(words, Storage.of(new int[] {0, 2, 1})), row("a", "b", null)),
                Arguments.of(longs.from(1), row(Long.MIN_VALUE, 6L, 7L)),
                Arguments.of(longs.repeat(2), row(6L, 6L, 6L)),
                Arguments.of(
                        new Selector()
                                .select(Batch.of(4, longs), new int[] {3, 0, 3}, 3)
                                .column(0),
                        row(7L, 4L, 7L)));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("arrays")
    void arraysOfEveryFormAreReadWhereTheyLie(Vector vector, List<Object> values) {
        SampleTable table = SampleTable.column("v", vector.type(), values.toArray());
        Plan scan = Plan.scan(new HostSource(
                table.schema(), request -> List.of(() -> request.readBatch(Batch.of(3, vector)))));
        List<List<Object>> sorted = table.rows().stream()
                .sorted(PlainSql.order(table.schema(), asc("v")))
                .toList();
        List<List<Object>> present =
                sorted.stream().filter(row -> row.get(0) != null).toList();

        assertRows(
                scan.apply(HostOperator.observing(
                        batch -> assertThat(batch.column(0).storage().values())
                                .isSameAs(vector.storage().values()))),
                sorted);
        assertSequence(scan.orderBy(asc("v")), sorted);
        assertRows(scan.filter(col("v").eq(col("v"))), present);
        assertRows(scan.join(scan.groupBy("v").aggregate(), on("v", "v")), present);
        assertRows(scan.mergeJoin(scan.groupBy("v").aggregate(), on("v", "v")), present);
    }

    @Test
    void largeBatchesAreCutAndEmptyOnesSkipped() {
        List<Integer> sizes = new ArrayList<>();
        Plan plan = HostSource.scan(
                        () -> HostSource.reading(Batch.of(0), NumberSource.batch(0, 1, 2, 3, 4), NumberSource.batch()),
                        () -> HostSource.reading(),
                        () -> HostSource.reading(NumberSource.batch(5)))
                .apply(HostOperator.observing(batch -> sizes.add(batch.rowCount())));

        assertThat(checked.rows(plan, lanes(1).withBatchRows(2))).isEqualTo(NumberSource.rows(0, 6));
        assertThat(sizes).containsExactly(2, 2, 1, 1);
    }

    /** Each of its two batches, and its end, comes when the next future has completed. */
    private static Plan awaiting(List<CompletableFuture<Void>> futures) {
        return HostSource.scan(() -> new SplitReader() {
            private int next;

            @Override
            public CompletionStage<?> pending() {
                return futures.get(next);
            }

            @Override
            public Batch next() {
                assertThat(futures.get(next)).isDone();
                return futures.get(next).isCompletedExceptionally() || next == 2 ? null : NumberSource.batch(next++);
            }
        });
    }

    @Test
    void aPendingReaderHoldsNoWorkerAndEachRowArrivesWhenItIsReady() {
        use(Engine.builder().workers(1));
        List<CompletableFuture<Void>> futures =
                List.of(new CompletableFuture<>(), new CompletableFuture<>(), CompletableFuture.completedFuture(null));
        try (Query query = engine().start(awaiting(futures))) {
            Iterator<Row> rows = query.rows().iterator();
            for (int i = 0; i < 2; i++) {
                awaitUntil(() -> query.describeWaits().toString().contains("SOURCE"));
                assertThat(checked.rows(NumberSource.scan(1, 1))).hasSize(1);
                futures.get(i).complete(null);
                assertThat(rows.next().getLong("n")).isEqualTo(i);
            }
            assertThat(rows.hasNext()).isFalse();
        }
    }

    @Test
    void aFutureThatFailsFailsTheQuery() {
        for (Throwable failure : List.of(new IllegalStateException(), new OutOfMemoryError(), new IOException())) {
            CompletableFuture<Void> failed = CompletableFuture.failedFuture(failure);
            for (CompletableFuture<Void> future : List.of(failed, failed.thenRun(() -> {}))) {
                assertThatThrownBy(() -> checked.rows(awaiting(List.of(future))))
                        .isSameAs(failure);
            }
        }
    }

    static Stream<Arguments> brokenSplits() {
        Vector one = Vector.of(Type.BIGINT, Storage.of(new long[] {1}));
        return Stream.of(
                giving("2 columns instead of [n]", Batch.of(1, one, one)),
                giving("values of INT", Batch.of(1, Vector.of(Type.INT, Storage.of(new int[] {1})))),
                giving("only 1 values in a batch of 2 rows", Batch.of(2, one)),
                giving(
                        "a NULL",
                        Batch.of(
                                1,
                                Vector.of(
                                        Type.BIGINT, Storage.of(new long[] {1}).withNulls(new boolean[] {true})))),
                Arguments.of("no reader", (Split) () -> null));
    }

    private static Arguments giving(String problem, Batch batch) {
        return Arguments.of(problem, (Split) () -> HostSource.reading(batch));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("brokenSplits")
    void aSplitThatBreaksTheContractIsAnErrorThatNamesItsSource(String problem, Split split) {
        assertFails(ErrorCategory.BROKEN_CONTRACT, () -> checked.rows(HostSource.scan(split)))
                .hasMessageContainingAll("the source host", problem);
    }

    @Test
    void aRowThatDoesNotFitItsColumnIsAnErrorThatNamesIt() {
        List<GeneratedSource.RowMaker> makers =
                List.of((i, row) -> {}, (i, row) -> row.set(0, "text"), (i, row) -> row.setDouble(0, 1));
        for (GeneratedSource.RowMaker maker : makers) {
            assertFails(
                            ErrorCategory.INVALID_VALUE,
                            () -> checked.rows(Plan.scan(new GeneratedSource(NumberSource.SCHEMA, 1, 1, maker))))
                    .hasMessageContaining("column \"n\"");
        }
    }

    /** The fault lies within a split, or between two that are each in order. */
    @ParameterizedTest
    @ValueSource(ints = {4, 10, 30})
    void aFalseClaimOfOrderIsAnErrorWhicheverLanesReadTheSplits(int firstLowRow) {
        Plan scan = Plan.scan(new GeneratedSource(
                NumberSource.SCHEMA, 4, 10, (i, row) -> row.setLong(0, i < firstLowRow ? i : i - 2), asc("n")));
        // Lanes take turns step by step, so that each claims a split.
        use(Engine.builder().workers(0).slice(Duration.ZERO).laneChooser(runnable -> 0));

        for (Plan plan : List.of(
                scan.orderBy(asc("n")),
                scan.exchange(Exchange.gather().inSourceOrder()).orderBy(asc("n")))) {
            for (RunMode mode : RunMode.values()) {
                assertFails(ErrorCategory.BROKEN_CONTRACT, () -> checked.rows(plan, mode.options()))
                        .hasMessageContaining("the source GeneratedSource declares the order n");
            }
        }
        assertThat(checked.rows(scan))
                .as("a plan that does not rely on the order")
                .hasSize(40);
    }

    @Test
    void aTrueClaimOfOrderSavesTheSort() {
        Plan plan = Plan.scan(new GeneratedSource(
                        NumberSource.SCHEMA, 20, 10, (i, row) -> row.setLong(0, -i / 25), desc("n")))
                .orderBy(desc("n"));
        assertThat(plan.explain()).doesNotContain("sort");
        assertSequence(
                plan, LongStream.range(0, 200).mapToObj(i -> row(-i / 25)).toList());
    }
}
