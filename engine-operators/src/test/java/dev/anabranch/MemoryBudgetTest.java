package dev.anabranch;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.concat;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.source.Blocking;
import dev.anabranch.source.Split;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gives way when memory is short. The operators here only reserve, so the sizes cost nothing. */
@SuppressWarnings("try") // Some queries are opened only to hold memory.
class MemoryBudgetTest extends EngineFixture {
    private static final long MIB = 1 << 20;

    /** A pile of reserved memory that goes a mebibyte at a time. */
    private static class Pile {
        final AtomicLong bytes = new AtomicLong();
        private volatile MemoryAccount memory;

        void add(MemoryAccount account, long more) {
            memory = account;
            account.reserve(more);
            bytes.addAndGet(more);
        }

        void spill() {
            if (bytes.getAndUpdate(held -> Math.max(0, held - MIB)) > 0) {
                memory.release(MIB);
            }
        }
    }

    /** Where an operator keeps its pile. */
    enum Place {
        LANE,
        FACTORY,
        PINNED
    }

    /** Passes its rows on, adding to a pile when it opens and then for each batch. */
    private static Plan holding(Plan input, Pile pile, Place place, long first, long perBatch) {
        return input.apply(HostOperator.of(context -> new OperatorFactory() {
            @Override
            public Operator open(LaneContext lane) {
                pile.add(context.memory(), first);
                Operator rows = Operator.mapping(lane.input(0), batch -> {
                    pile.add(context.memory(), perBatch);
                    return batch;
                });
                return new Operator() {
                    @Override
                    public Step step() {
                        return rows.step();
                    }

                    @Override
                    public long spillableBytes() {
                        return place == Place.LANE ? pile.bytes.get() : 0;
                    }

                    @Override
                    public void spill() {
                        pile.spill();
                    }
                };
            }

            @Override
            public long spillableBytes() {
                return place == Place.FACTORY ? pile.bytes.get() : 0;
            }

            @Override
            public void spill() {
                pile.spill();
            }
        }));
    }

    /** A query that holds this much and whose reader never comes. */
    private Query paused(Pile pile, Place place, long mebibytes) {
        Query query =
                engine().start(holding(Plan.scan(NumberSource.endless()), pile, place, mebibytes * MIB, 0), lanes(1));
        awaitUntil(() -> pile.bytes.get() > 0);
        awaitParked(query);
        return query;
    }

    private void runHolding(Pile pile, Place place, long mebibytes) {
        Plan plan = holding(NumberSource.scan(1, 10), pile, place, mebibytes * MIB, 0);
        assertThat(checked.rows(plan, lanes(1))).hasSize(10);
    }

    @BeforeEach
    void useAHundredMebibytes() {
        use(Engine.builder().workers(2).memoryBudget(100 * MIB));
    }

    @ParameterizedTest
    @EnumSource(names = {"LANE", "FACTORY"})
    void theLargeHolderSpillsAndTheSmallOneThatRunsDoesNot(Place place) {
        Pile large = new Pile();
        Pile small = new Pile();
        try (var _ = paused(large, place, 70)) {
            runHolding(small, Place.LANE, 20);

            assertThat(small.bytes).hasValue(20 * MIB);
            assertThat(large.bytes.get()).isBetween(50 * MIB, 68 * MIB);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LANE", "FACTORY"})
    void aLargeReservationDoesNotFailForMemoryThatAnotherQueryCanSpill(Place place) {
        Pile other = new Pile();
        try (var _ = paused(other, place, 70)) {
            runHolding(new Pile(), Place.PINNED, 70);

            assertThat(other.bytes.get()).isLessThan(30 * MIB);
        }
    }

    @Test
    void makingRoomFirstKeepsWithinTheBudget() {
        AtomicLong inUse = new AtomicLong();
        Plan careful = NumberSource.scan(1, 1)
                .apply(HostOperator.of(context -> lane -> () -> {
                    Step room = lane.makeRoom(90 * MIB);
                    if (room != null) {
                        return room;
                    }
                    context.memory().reserve(90 * MIB);
                    inUse.set(engine().memoryInUse());
                    return Step.DONE;
                }));
        try (var _ = paused(new Pile(), Place.LANE, 70)) {
            assertThat(checked.rows(careful, lanes(1))).isEmpty();
        }
        assertThat(inUse.get()).isBetween(90 * MIB, 100 * MIB);
    }

    @Test
    void withNothingToSpillTheLargestQueryFailsAloneAtItsNode() {
        try (Query largest = paused(new Pile(), Place.PINNED, 80)) {
            runHolding(new Pile(), Place.PINNED, 30);

            assertFails(ErrorCategory.OUT_OF_MEMORY, largest::toList)
                    .hasMessageContainingAll("cannot spill", "the engine's memory budget of 104857600 bytes", "custom")
                    .hasMessageNotContainingAny("join", "lanes");
        }
    }

    @Test
    void aQueryPastItsOwnLimitLeavesTheOthersAlone() {
        Pile other = new Pile();
        Plan growing = holding(Plan.scan(NumberSource.endless()), new Pile(), Place.PINNED, 0, MIB)
                .aggregate(count());
        try (var _ = paused(other, Place.LANE, 40)) {
            assertFails(ErrorCategory.OUT_OF_MEMORY, () -> checked.rows(growing, lanes(2).withMemoryLimit(10 * MIB)))
                    .hasMessageContainingAll("the query's memory limit", "fewer lanes");
            assertThat(other.bytes).hasValue(40 * MIB);
        }
    }

    @Test
    void loweringTheBudgetHasPausedQueriesSpillAndFailsNone() {
        Pile inLane = new Pile();
        Pile inFactory = new Pile();
        try (Query first = paused(inLane, Place.LANE, 25);
                Query second = paused(inFactory, Place.FACTORY, 25);
                Query pinned = paused(new Pile(), Place.PINNED, 15)) {
            engine().setMemoryBudget(10 * MIB);

            assertThat(engine().memoryBudget()).isEqualTo(10 * MIB);
            awaitUntil(() -> inLane.bytes.get() + inFactory.bytes.get() == 0);
            for (Query query : List.of(first, second, pinned)) {
                assertThat(query.stream().limit(100_000).count()).isEqualTo(100_000);
            }
        }
        assertFails(ErrorCategory.OUT_OF_MEMORY, () -> runHolding(new Pile(), Place.PINNED, 15));
        engine().setMemoryBudget(200 * MIB);
        runHolding(new Pile(), Place.PINNED, 150);
        assertThatIllegalArgumentException().isThrownBy(() -> engine().setMemoryBudget(0));
    }

    @Test
    void theShareFallsAsOtherQueriesTakeMemory() {
        AtomicLong share = new AtomicLong();
        Plan asking = NumberSource.scan(1, 1)
                .apply(HostOperator.of(context -> lane -> () -> {
                    share.set(context.memory().share());
                    return Step.DONE;
                }));
        checked.rows(asking);
        assertThat(share).hasValue(100 * MIB);
        checked.rows(asking, lanes(1).withMemoryLimit(7 * MIB));
        assertThat(share).hasValue(7 * MIB);

        try (Query first = paused(new Pile(), Place.PINNED, 20);
                Query second = paused(new Pile(), Place.PINNED, 20);
                Query third = paused(new Pile(), Place.PINNED, 20)) {
            checked.rows(asking);
            assertThat(share).hasValue(25 * MIB);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4})
    void queriesThatAllWantMoreThanTheBudgetAllFinish(int workers) {
        use(Engine.builder().workers(workers).memoryBudget(20 * MIB).slice(Duration.ZERO));
        List<Query> queries = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Place place = i % 2 == 0 ? Place.LANE : Place.FACTORY;
            Plan plan = holding(NumberSource.scan(1, 200), new Pile(), place, 0, (1 + i % 3) * MIB);
            queries.add(engine().start(plan.aggregate(count()), lanes(1).withBatchRows(1)));
        }
        for (Query query : queries) {
            try (query) {
                assertThat(query.toList().get(0).values()).containsExactly(200L);
            }
        }
    }

    @Test
    void textThatAnExpressionBlowsUpIsCharged() {
        Plan plan =
                NumberSource.scan(1, 4096).aggregate(max(concat(lit("x".repeat(4_000)), col("n").cast(Type.VARCHAR))));
        QueryOptions limited = lanes(1).withMemoryLimit(8 * MIB);

        assertFails(ErrorCategory.OUT_OF_MEMORY, () -> checked.rows(plan, limited));
        assertThat(checked.rows(plan, limited.withBatchRows(64))).containsExactly(row("x".repeat(4_000) + 999));
    }

    @Test
    void aQueryStartedUnderALoweredBudgetCannotShelterBehindAnOlderOne() {
        try (Query older = paused(new Pile(), Place.PINNED, 15)) {
            engine().setMemoryBudget(10 * MIB);
            runHolding(new Pile(), Place.PINNED, 5);
            assertFails(ErrorCategory.OUT_OF_MEMORY, () -> runHolding(new Pile(), Place.PINNED, 12));
            assertThat(older.stream().limit(100_000).count()).isEqualTo(100_000);
        }
    }

    @Test
    void aRequestAboveALoweredBudgetIsRefusedBeforeItIsTaken() {
        try (var _ = paused(new Pile(), Place.PINNED, 1)) {
            engine().setMemoryBudget(10 * MIB);
        }
        Pile pile = new Pile();
        assertFails(ErrorCategory.OUT_OF_MEMORY, () -> runHolding(pile, Place.PINNED, 50));
        assertThat(pile.bytes).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void sharedStateSpillsInItsOwnQuerysContextWhoeverSpillsIt(boolean hasHook) {
        ThreadLocal<String> transaction = ThreadLocal.withInitial(() -> "none");
        Function<String, QueryOptions> within = name -> lanes(1).withSliceHook(slice -> {
            transaction.set(transaction.get().equals("none") ? name : "nested");
            slice.run();
            transaction.remove();
        });
        Set<String> contexts = ConcurrentHashMap.newKeySet();
        Pile shared = new Pile() {
            @Override
            void spill() {
                contexts.add(transaction.get());
                super.spill();
            }
        };
        Plan holder = holding(Plan.scan(NumberSource.endless()), shared, Place.FACTORY, 70 * MIB, 0);
        try (Query paused = engine().start(holder, hasHook ? within.apply("holder") : lanes(1))) {
            awaitUntil(() -> shared.bytes.get() > 0);
            awaitParked(paused);
            Plan needy = holding(NumberSource.scan(1, 10), new Pile(), Place.PINNED, 70 * MIB, 0);
            assertThat(checked.rows(needy, within.apply("needy"))).hasSize(10);
        }
        assertThat(contexts).containsExactly(hasHook ? "holder" : "none");
    }

    @Test
    void aCancelledQueryThatWaitsForItsSourceAndHoldsNothingStallsNobody() {
        CompletableFuture<Boolean> entered = new CompletableFuture<>();
        CompletableFuture<List<Split>> splits = new CompletableFuture<>();
        try (Query stuck = engine().start(BlockingSourceTest.scan(Blocking.UNINTERRUPTIBLY, () -> {
            entered.complete(true);
            return splits.join();
        }))) {
            entered.join();
            stuck.cancel();
            try (Query largest = paused(new Pile(), Place.PINNED, 80)) {
                runHolding(new Pile(), Place.PINNED, 30);
                assertFails(ErrorCategory.OUT_OF_MEMORY, largest::toList);
            } finally {
                splits.complete(List.of());
            }
        }
    }
}
