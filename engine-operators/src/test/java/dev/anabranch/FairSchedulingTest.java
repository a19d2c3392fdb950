package dev.anabranch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The policy on a simulated clock: no workers, and each batch of a query takes a set time. */
class FairSchedulingTest extends EngineFixture {
    private static final long MILLI = 1_000_000;
    private static final long BATCH_NANOS = MILLI / 10;

    private final AtomicLong clock = new AtomicLong();
    private final List<Query> started = new ArrayList<>();
    private final List<String> batches = new ArrayList<>();
    private Runnable afterBatch = () -> {};

    @BeforeEach
    void useSimulatedClock() {
        use(Engine.builder().workers(0).clock(clock::get));
    }

    @AfterEach
    void closeQueries() {
        afterBatch = () -> {};
        started.forEach(Query::close);
    }

    private Plan timed(String name, Plan rows) {
        return rows.apply(HostOperator.observing(batch -> {
                    clock.addAndGet(BATCH_NANOS);
                    batches.add(name);
                    afterBatch.run();
                }))
                .aggregate(count());
    }

    private Query start(String name, Plan rows, QueryOptions options) {
        Query query = engine().start(timed(name, rows), options.withBatchRows(10));
        started.add(query);
        return query;
    }

    private Query startEndless(String name, QueryOptions options) {
        return start(name, Plan.scan(NumberSource.endless()), options);
    }

    /** Runs everything for this long, by reading a query that never has a row. */
    private void runFor(long millis) {
        batches.clear();
        Plan idle = Plan.of(new OperatorDefinition() {
            @Override
            public Schema outputSchema(List<Schema> inputs) {
                return NumberSource.SCHEMA;
            }

            @Override
            public OperatorFactory start(OperatorContext context) {
                return lane -> () -> Step.await(new CompletableFuture<>(), WaitReason.SOURCE);
            }
        });
        QueryOptions options = lanes(1).withDeadline(Duration.ofMillis(millis));
        assertFails(ErrorCategory.DEADLINE_EXCEEDED, () -> checked.rows(idle, options));
    }

    private double share(String name) {
        return (double) Collections.frequency(batches, name) / batches.size();
    }

    /** Starts a query of this many rows whenever those under way have less than two queries' worth left. */
    private void keepStarting(String name, int rows) {
        AtomicInteger owed = new AtomicInteger();
        afterBatch = () -> {
            if (batches.getLast().equals(name)) {
                owed.decrementAndGet();
            }
            while (owed.get() < 2 * rows / 10) {
                owed.addAndGet(rows / 10);
                start(name, NumberSource.scan(1, rows), lanes(1));
            }
        };
    }

    @Test
    void aQuerysShareDoesNotGrowWithItsLanes() {
        startEndless("narrow", lanes(1));
        startEndless("wide", lanes(8));
        runFor(400);
        assertThat(share("narrow")).isBetween(0.48, 0.52);
    }

    @Test
    void withFairnessOffEveryLaneGetsEqualTurnsAndItCanBeSwitchedBack() {
        startEndless("narrow", lanes(1));
        startEndless("wide", lanes(7));
        runFor(400);
        engine().setFairScheduling(false);
        runFor(400);
        assertThat(share("narrow")).isBetween(0.11, 0.14);
        engine().setFairScheduling(true);
        runFor(400);
        assertThat(share("narrow")).isBetween(0.48, 0.52);
    }

    @Test
    void aWeightMultipliesAShare() {
        startEndless("light", lanes(2));
        startEndless("heavy", lanes(2).withWeight(3));
        runFor(1_000);
        runFor(400);
        assertThat(share("heavy")).isBetween(0.73, 0.77);
        assertThatIllegalArgumentException().isThrownBy(() -> lanes(1).withWeight(Double.NaN));
        assertThatIllegalArgumentException().isThrownBy(() -> lanes(1).withWeight(0));
    }

    @Test
    void aYoungQueryHardlyNoticesFourOldOnes() {
        IntStream.range(0, 4).forEach(i -> startEndless("old", lanes(2)));
        runFor(1_000);
        batches.clear();
        start("young", NumberSource.scan(2, 500), lanes(2)).toList();
        assertThat(share("young")).isGreaterThan(0.7);
    }

    @Test
    void aNewQueryGetsTheWorkerAtTheNextBatchBoundary() {
        use(Engine.builder().workers(0).clock(clock::get).slice(Duration.ofMillis(50)));
        startEndless("long", lanes(1));
        afterBatch = () -> {
            if (batches.size() == 30) {
                start("new", NumberSource.scan(1, 20), lanes(1));
            }
        };
        runFor(10);
        assertThat(batches.subList(29, 33)).containsExactly("long", "new", "new", "long");
    }

    @Test
    void shortQueriesGoFirstButLeaveALongOneATenth() {
        startEndless("long", lanes(1));
        runFor(400);
        keepStarting("short", 50);
        runFor(500);
        assertThat(share("short")).isBetween(0.88, 0.915);
    }

    @Test
    void aLongQueryAdvancesUnderAnEndlessStreamOfYoungOnes() {
        startEndless("long", lanes(1));
        runFor(400);
        keepStarting("young", 300);
        runFor(1_500);
        assertThat(share("long")).isBetween(0.001, 0.02);
    }

    @Test
    void aHugeCrossJoinOfFewRowsDoesNotStayShort() {
        Plan few = NumberSource.scan(1, 20);
        Plan huge = few;
        for (int i = 0; i < 4; i++) {
            huge = huge.crossJoin(NumberSource.scan(1, 20).rename("n", "n" + i));
        }
        start("huge", huge, lanes(1));
        startEndless("long", lanes(1));
        runFor(200);
        assertThat(share("huge")).isBetween(0.45, 0.55);
    }

    @ParameterizedTest
    @CsvSource({"100, first first first first", "20, first first second second"})
    void theThresholdOfRowsCanChangeOnARunningEngine(long rows, String order) {
        Query first = start("first", NumberSource.scan(1, 50), lanes(1));
        start("second", NumberSource.scan(1, 50), lanes(1));
        engine().setShortQueryRows(rows);
        first.toList();
        assertThat(String.join(" ", batches.subList(0, 4))).isEqualTo(order);
    }

    @Test
    void countsHowOftenAndHowLongAQueryWaitedForTheWorker() {
        Query alone = start("alone", NumberSource.scan(4, 500), lanes(4));
        alone.toList();
        assertThat(alone.cpuWaits()).isZero();
        assertThat(alone.cpuWaitNanos()).isZero();

        Query one = startEndless("one", lanes(2));
        startEndless("other", lanes(2));
        runFor(200);
        assertThat(one.cpuWaits()).isBetween(70L, 110L);
        assertThat(one.cpuWaitNanos()).isBetween(95 * MILLI, 105 * MILLI);
    }

    private static Stream<Plan> workThatGivesNothing() {
        Plan equalKeys = NumberSource.scan(1, 100_000).withColumn("k", col("n").times(0));
        Plan renamed = equalKeys.rename("n", "m");
        JoinKeys never = on("k", "k").where(col("n").plus(col("m")).lt(0));
        return Stream.of(
                Plan.scan(NumberSource.endless()).aggregate(sum("n")),
                equalKeys.join(renamed, never),
                equalKeys.mergeJoin(renamed, never));
    }

    @ParameterizedTest
    @MethodSource("workThatGivesNothing")
    void workThatGivesNothingLetsOthersRunAndCanBeStopped(Plan busy) {
        use(Engine.builder().workers(0).clock(() -> clock.addAndGet(BATCH_NANOS)));
        Query cancelled = engine().start(busy, lanes(2));
        Query overdue = engine().start(busy, lanes(2).withDeadline(Duration.ofMillis(500)));
        started.addAll(List.of(cancelled, overdue));

        runFor(400);
        assertThat(checked.rows(NumberSource.scan(2, 2))).hasSize(4);
        assertThat(overdue.profile().state()).isEqualTo(QueryProfile.State.RUNNING);
        assertFails(ErrorCategory.DEADLINE_EXCEEDED, overdue::toList);
        assertThat(overdue.profile().elapsed()).isLessThan(Duration.ofMillis(600));

        long before = clock.get();
        cancelled.cancel();
        assertFails(ErrorCategory.CANCELLED, cancelled::toList);
        assertThat(clock.get() - before).isLessThan(10 * MILLI);
    }
}
