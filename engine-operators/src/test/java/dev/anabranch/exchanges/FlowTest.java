package dev.anabranch.exchanges;

import static dev.anabranch.exchanges.KeyedRows.BY_KEY;
import static dev.anabranch.exchanges.KeyedRows.TIGHT;
import static dev.anabranch.exchanges.KeyedRows.ascending;
import static dev.anabranch.exchanges.KeyedRows.column;
import static dev.anabranch.exchanges.KeyedRows.exchangeOf;
import static dev.anabranch.exchanges.KeyedRows.table;
import static dev.anabranch.exchanges.KeyedRows.total;
import static dev.anabranch.exchanges.KeyedRows.upTo;
import static dev.anabranch.expression.Expressions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.function.Aggregates;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.ExchangeProfile;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exchanges neither flood nor starve. */
@ParameterizedClass
@ValueSource(ints = {1, 4})
class FlowTest {
    private final IdleWatch idle;
    private final CheckedEngine engine;

    FlowTest(int workers) {
        idle = new IdleWatch(workers);
        engine = idle.newEngine();
    }

    @AfterEach
    void nothingLeaks() {
        engine.close();
    }

    /** Lane 0 gives up its turn 100 times for each batch. */
    private static LaneOperator slowFirstLane(LongAdder consumed) {
        return LaneOperator.of(lane -> new Operator() {
            private final Operator pass = Operator.mapping(lane.input(0), batch -> {
                consumed.add(batch.rowCount());
                turnsToWait = lane.lane() == 0 ? 100 : 0;
                return batch;
            });
            private int turnsToWait;

            @Override
            public Step step() {
                return turnsToWait-- > 0
                        ? Step.await(CompletableFuture.completedFuture(true), WaitReason.SOURCE)
                        : pass.step();
            }
        });
    }

    @Test
    void aSlowConsumerSlowsItsProducerAndNothingSpills() {
        LongAdder consumed = new LongAdder();
        AtomicLong mostAhead = new AtomicLong();
        Plan plan = Plan.scan(table(1, 40_000, row -> {
                    mostAhead.accumulateAndGet(row - consumed.sum(), Math::max);
                    return row;
                }))
                .exchange(Exchange.hash(8, "k"))
                .apply(slowFirstLane(consumed));

        CheckedEngine.Result result = engine.run(plan, TIGHT);

        assertThat(result.rows()).hasSize(40_000);
        // A batch, and for each consumer a packet being filled, one queued and one being taken.
        assertThat(mostAhead.get()).isLessThanOrEqualTo(64 + 8 * 3 * 16);
        assertThat(total(result.profile(), ExchangeProfile::deadlocks)).isZero();
        assertThat(result.profile().spilledPages()).isZero();
    }

    @Test
    void demandPassesOverALaneThatIsStuck() {
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        Plan plan = Plan.scan(table(1, 10_000, row -> row))
                .exchange(Exchange.demand(4))
                .apply(LaneOperator.of(lane -> {
                    Operator pass = Operator.mapping(lane.input(0), batch -> batch);
                    return () -> lane.lane() == 0 && !released.isDone()
                            ? Step.await(released, WaitReason.SOURCE)
                            : pass.step();
                }));

        try (Query query = engine.engine().start(plan, TIGHT)) {
            int rows = 0;
            for (Batch batch : query.batches()) {
                rows += batch.rowCount();
                if (rows >= 10_000 - 16) {
                    released.complete(true);
                }
            }
            assertThat(rows).isEqualTo(10_000);
        }
    }

    @Test
    void aPlanThatWasSpillingStopsWhenItsReaderDoes() {
        GeneratedSource endless = table(1, Long.MAX_VALUE, row -> row / 2000, BY_KEY);
        Plan plan = Plan.scan(endless)
                .exchange(Exchange.hash(4, "k").merging(BY_KEY))
                .exchange(Exchange.gather().merging(BY_KEY));

        try (Query query = engine.engine().start(plan, TIGHT)) {
            Iterator<Row> rows = query.rows().iterator();
            LongStream.range(0, 3000)
                    .forEach(v -> assertThat(rows.next().getLong("v")).isEqualTo(v));
            long deadlocks = total(query.profile(), ExchangeProfile::deadlocks);
            idle.awaitParked(query);

            assertThat(query.profile().spilledPages()).isPositive();
            assertThat(total(query.profile(), ExchangeProfile::deadlocks)).isEqualTo(deadlocks);
            assertThat(rows.next().getLong("v")).isEqualTo(3000);
        }
        assertThat(endless.openReaders()).isZero();
    }

    @Test
    void splitsWithoutRowsDoNotPileUpForAConsumerThatHasStopped() {
        GeneratedSource source = table(5000, 200, row -> row);
        Plan plan = Plan.scan(source)
                .filter(col("v").lt(200))
                .exchange(Exchange.gather().inSourceOrder());

        try (Query query = engine.engine().start(plan, TIGHT)) {
            idle.awaitParked(query);

            assertThat(source.rowsRead()).isLessThan(20 * 200);
            assertThat(query.toList()).hasSize(200);
        }
    }

    @Test
    void theOnlyRowsOfAnEndlessSourceThatPassAFilterArriveAndTheSourceIsClosed() {
        GeneratedSource endless = table(3, Long.MAX_VALUE / 4, row -> row);
        Plan fewRows = Plan.scan(endless).filter(col("v").lt(5));

        for (Plan plan :
                List.of(fewRows, fewRows.exchange(Exchange.gather()), fewRows.exchange(Exchange.hash(3, "k")))) {
            assertThat(ascending(column(
                            engine.rows(plan.limit(5), QueryOptions.defaults().withForcedLanes(3)), 1)))
                    .isEqualTo(upTo(5));
            assertThat(endless.openReaders()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void partFilledPacketsArriveWhileTheirProducerWaitsOrStaysBusy(boolean waits) {
        // Bursts of single rows, so that some find their channel taken by the one before.
        int burst = 20;
        List<CompletableFuture<Boolean>> read =
                Stream.generate(CompletableFuture<Boolean>::new).limit(5).toList();
        TableSource trickle = new TableSource() {
            @Override
            public Schema schema() {
                return Schema.of(Column.notNull("k", Type.BIGINT));
            }

            @Override
            public List<Split> splits(ScanRequest request) {
                return List.of(() -> new SplitReader() {
                    private int given;

                    private boolean isHeld() {
                        return given > 0
                                && given % burst == 0
                                && !read.get(given / burst - 1).isDone();
                    }

                    @Override
                    public CompletionStage<?> pending() {
                        return !waits
                                ? null
                                : isHeld() ? read.get(given / burst - 1) : CompletableFuture.completedFuture(true);
                    }

                    @Override
                    public Batch next() {
                        if (isHeld()) {
                            return Batch.of(0);
                        }
                        return given == burst * read.size()
                                ? null
                                : Batch.of(1, Vector.of(Type.BIGINT, Storage.of(new long[] {given++})));
                    }
                });
            }
        };
        Plan plan = Plan.scan(trickle).exchange(Exchange.hash(3, "k")).exchange(Exchange.demand(2));

        List<Long> keys = new ArrayList<>();
        try (Query query = engine.engine().start(plan)) {
            for (Row row : query.rows()) {
                keys.add(row.getLong("k"));
                if (keys.size() % burst == 0) {
                    read.get(keys.size() / burst - 1).complete(true);
                }
            }
        }
        assertThat(ascending(keys)).isEqualTo(upTo(100));
    }

    @Test
    void aFewCostlyRowsAreSpreadOverTheLanesAndKeepTheirOrder() {
        Plan plan = Plan.scan(table(1, 100, row -> row))
                .orderBy(SortKey.desc("k"))
                .apply(LaneOperator.observing((lane, batch) -> {}).costly());

        CheckedEngine.Result result = engine.run(plan, QueryOptions.defaults().withMaxLanes(4));

        assertThat(column(result.rows(), 0))
                .isEqualTo(upTo(100).stream().map(k -> 99 - k).toList());
        assertThat(exchangeOf(result.profile()).rowsPerLane()).hasSize(4).allMatch(rows -> rows > 0);
        assertThat(exchangeOf(result.profile()).exchange().orElseThrow().packets())
                .isGreaterThanOrEqualTo(16);
    }

    @Test
    void aRowLargerThanAPageTravelsAlone() {
        LongFunction<String> text = row -> row % 10 == 3 ? "x".repeat(100_000) + row : "row " + row;
        Schema schema = Schema.of(Column.notNull("k", Type.BIGINT), Column.notNull("text", Type.VARCHAR));
        Set<Integer> sizesOfLargePackets = ConcurrentHashMap.newKeySet();
        Plan plan = Plan.scan(new GeneratedSource(
                        schema,
                        1,
                        200,
                        (index, row) -> row.setLong(0, index / 100).set(1, text.apply(index)),
                        BY_KEY))
                .exchange(Exchange.hash(2, "k").merging(BY_KEY))
                .apply(LaneOperator.observing((lane, batch) -> {
                    Vector texts = batch.column(1);
                    if (IntStream.range(0, batch.rowCount()).anyMatch(row -> texts.end(row) - texts.start(row) > 256)) {
                        sizesOfLargePackets.add(batch.rowCount());
                    }
                }))
                .exchange(Exchange.gather().merging(BY_KEY));

        CheckedEngine.Result result = engine.run(plan, TIGHT.withMaxLanes(1));

        assertThat(result.rows().stream().map(row -> row.get(1)).toList())
                .isEqualTo(LongStream.range(0, 200).mapToObj(text).toList());
        assertThat(sizesOfLargePackets).containsExactly(1);
        assertThat(result.profile().spilledPages()).isPositive();
    }

    @Test
    void aRepartitionOfASmallInputFrom64LanesTo64TakesUnder16MiB() {
        Plan plan = Plan.scan(table(64, 500, row -> row))
                .exchange(Exchange.hash(64, "k"))
                .aggregate(Aggregates.count().as("n"));
        QueryOptions options = QueryOptions.defaults().withForcedLanes(64);

        CheckedEngine.Result result = engine.run(plan, options);

        assertThat(column(result.rows(), 0)).containsExactly(32_000L);
        assertThat(exchangeOf(result.profile()).lanes()).isEqualTo(64);
        assertThat(exchangeOf(result.profile()).inputs().get(0).lanes()).isEqualTo(64);
        assertThat(result.profile().peakMemoryBytes()).isLessThan(16 << 20);
    }
}
