package dev.anabranch.diagnosing;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.support.NumberSource.batch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.monitor.ExchangeSpill;
import dev.anabranch.monitor.Monitor;
import dev.anabranch.monitor.PlanSummary;
import dev.anabranch.monitor.QueryListener;
import dev.anabranch.monitor.WaitingLane;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.LaneId;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.QuerySummary;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.table.MemoryTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MonitorTest extends TimedEngine {
    private final Plan small = NumberSource.scan(2, 5);

    @Test
    void aQueryMovesFromTheRunningToTheBoundedRecent() {
        Monitor monitor = use(builder().recentQueries(2)).monitor();
        try (Query query = engine().start(small, lanes(2).withLabel("first"))) {
            assertThat(monitor.runningQueries()).containsExactly(query.summary());
            assertThat(monitor.profileOf(query.summary().id())).contains(query.profile());
            assertThat(monitor.recentQueries()).isEmpty();
            query.toList();
            assertThat(monitor.profileOf(query.summary().id())).isEmpty();
            assertThat(monitor.recentQueries()).containsExactly(query.summary());
        }
        profile(small, lanes(2).withLabel("second"));
        engine().start(small, lanes(1).withLabel("third")).close();

        assertThat(monitor.runningQueries()).isEmpty();
        assertThat(monitor.recentQueries())
                .extracting(
                        QuerySummary::id,
                        QuerySummary::label,
                        QuerySummary::state,
                        QuerySummary::rows,
                        QuerySummary::lanes)
                .containsExactly(
                        tuple(2L, "second", QueryProfile.State.FINISHED, 10L, 2),
                        tuple(3L, "third", QueryProfile.State.CANCELLED, 0L, 1));
    }

    @Test
    void aRunningQueryShowsItsProgress() {
        MemoryTable.Builder table =
                MemoryTable.builder("t", NumberSource.SCHEMA).splitRows(25);
        LongStream.range(0, 100).forEach(table::addRow);
        List<Double> seen = new ArrayList<>();
        LaneOperator watcher = LaneOperator.observing((lane, batch) ->
                seen.add(engine().monitor().runningQueries().get(0).progress().orElseThrow()));

        profile(Plan.scan(table.build()).apply(watcher), lanes(1));

        assertThat(seen).containsExactly(0.25, 0.5, 0.75, 0.99);
    }

    @Test
    void waitingLanesSayWhereWhyHowLongAndForWhom() {
        List<WaitingLane> seen = new ArrayList<>();
        whenIdle.add(() -> {
            pass(8);
            seen.addAll(engine().monitor().waitingLanes());
        });
        Plan plan = HostSource.scan(waiting(1, batch(1)))
                .exchange(Exchange.hash(2, "n"))
                .exchange(Exchange.gather().laneByLane());

        profile(plan, QueryOptions.defaults().withLabel("stuck"));

        LaneId producer = new LaneId(2, 0, 0);
        assertThat(seen)
                .allMatch(
                        lane -> lane.label().equals("stuck") && lane.duration().toMillis() == 8 && !lane.isSpilling())
                .extracting(
                        WaitingLane::lane,
                        WaitingLane::nodeId,
                        WaitingLane::reason,
                        WaitingLane::awaited,
                        WaitingLane::isMerging)
                .containsExactly(
                        tuple(new LaneId(0, 0, 0), 1, WaitReason.START_UP, List.of(new LaneId(1, 0, 0)), true),
                        tuple(new LaneId(1, 0, 0), 2, WaitReason.START_UP, List.of(producer), false),
                        tuple(new LaneId(1, 0, 1), 2, WaitReason.START_UP, List.of(producer), false),
                        tuple(producer, 3, WaitReason.SOURCE, List.of(), false));
        assertThat(engine().monitor().waitingLanes()).isEmpty();
    }

    @Test
    void aLaneThatWaitsAtAWorktableIsSpilling() {
        Set<String> spilling = new HashSet<>();
        use(builder().slice(Duration.ZERO));
        Consumer<Runnable> watch = slice -> {
            slice.run();
            engine().monitor().waitingLanes().stream()
                    .filter(WaitingLane::isSpilling)
                    .forEach(lane -> spilling.add(lane.nodeName() + " " + lane.reason()));
        };

        profile(deadlocking(), tight().withSliceHook(watch));

        assertThat(spilling).as("the consumer that gets no rows").containsExactly("exchange START_UP");
    }

    @Test
    void eachPlanShowsItsLastRun() {
        Plan spilling = deadlocking().apply(costing(1));
        profile(small, lanes(2));
        profile(spilling, tight());
        QueryProfile last = profile(small, lanes(3));

        assertThat(engine().monitor().plans())
                .satisfiesExactly(
                        plan -> assertThat(plan)
                                .isEqualTo(
                                        new PlanSummary(last.summary().planId(), small.explain(), 2, last.summary())),
                        plan -> {
                            assertThat(plan.explanation()).isEqualTo(spilling.explain());
                            assertThat(plan.last().spilledPages()).isPositive();
                            assertThat(plan.last().elapsed()).hasMillis(2);
                        });
    }

    @Test
    void onlySoManyPlansAreRememberedAndNoneIsKeptAlive() {
        List<Plan> plans = new ArrayList<>();
        for (int i = 0; i < 1_010; i++) {
            plans.add(small.limit(i));
            engine().start(plans.get(i)).close();
        }
        assertThat(engine().monitor().plans())
                .hasSize(1_000)
                .first()
                .extracting(PlanSummary::explanation)
                .isEqualTo(plans.get(10).explain());

        plans.clear();
        awaitUntil(() -> {
            System.gc();
            return engine().monitor().plans().size() <= 1;
        });
    }

    private static final class Diary implements QueryListener {
        final List<String> lines = new ArrayList<>();

        @Override
        public void queryStarted(QuerySummary query) {
            lines.add("started " + query.label());
        }

        @Override
        public void exchangeSpilled(ExchangeSpill spill) {
            lines.add("#" + spill.nodeId() + " spilled " + spill.pages());
        }

        @Override
        public void queryEnded(QuerySummary query, Supplier<QueryProfile> profile) {
            lines.add(profile.get().state() + " " + query.failure().orElse("") + query.rows());
        }
    }

    @Test
    void aListenerHearsOfStartsSpillsAndEndsWhateverAnotherThrows() {
        Diary diary = new Diary();
        QueryListener faulty = (QueryListener) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {QueryListener.class}, (proxy, method, arguments) -> {
                    throw new StackOverflowError();
                });
        use(builder().listener(faulty).listener(diary));

        QueryProfile profile = profile(deadlocking(), tight().withLabel("a"));
        assertFails(
                ErrorCategory.DIVISION_BY_ZERO,
                () -> profile(small.filter(col("n").dividedBy(0).gt(1)).aggregate(count()), lanes(1).withLabel("b")));

        assertThat(diary.lines)
                .containsExactly(
                        "started a",
                        "#" + node(profile, "exchange").id() + " spilled " + profile.spilledPages(),
                        "FINISHED 2000",
                        "started b",
                        "FAILED DIVISION_BY_ZERO0");
    }

    @Test
    void aRefusedQueryEndsToo() {
        Diary diary = new Diary();
        use(builder().admission(1, 0).listener(diary));
        try (Query first = engine().start(small)) {
            assertFails(ErrorCategory.OVERLOADED, () -> engine().start(small));

            assertThat(diary.lines).last().isEqualTo("FAILED OVERLOADED0");
            assertThat(engine().monitor().runningQueries()).containsExactly(first.summary());
        }
    }
}
