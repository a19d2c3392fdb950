package dev.anabranch.diagnosing;

import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.profile.Finding.Kind.*;
import static dev.anabranch.support.NumberSource.batch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.monitor.WaitingLane;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.Finding;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.source.Split;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FindingsTest extends TimedEngine {
    /** Each finding as its kind and the name of its node. */
    private static List<String> found(QueryProfile profile) {
        return profile.findings().stream()
                .map(finding -> finding.kind()
                        + finding.nodeId().stream()
                                .mapToObj(id -> " " + profile.nodes().get(id).name())
                                .findAny()
                                .orElse(""))
                .toList();
    }

    private List<String> found(Plan plan, QueryOptions options) {
        return found(profile(plan, options));
    }

    private static Plan keys(int splits, long rowsPerSplit, LongUnaryOperator key) {
        return Plan.scan(new GeneratedSource(
                NumberSource.SCHEMA, splits, rowsPerSplit, (index, row) -> row.setLong(0, key.applyAsLong(index))));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4, 32})
    void aHotKeyIsBlamedOnItsExchangeAndEvenKeysOnNothing(int lanes) {
        Exchange byKey = Exchange.hash(lanes, "n");

        QueryProfile hot = profile(
                keys(32, 4_000, index -> index % 10 == 0 ? index : 7)
                        .exchange(byKey)
                        .apply(costing(1)),
                lanes(lanes));

        assertThat(found(hot)).containsExactly(IMBALANCE + " exchange");
        assertThat(hot.findings().get(0).measured())
                .matches("Lane \\d+ of " + lanes + " had 9\\d% of the rows of #2 exchange .*");
        assertThat(found(keys(32, 4_000, index -> index).exchange(byKey).apply(costing(1)), lanes(lanes)))
                .isEmpty();
    }

    @Test
    void oneGiantSplitIsBlamedOnItsScan() {
        Split giant = () -> HostSource.reading(
                Collections.nCopies(200, batch(new long[1_000])).toArray(Batch[]::new));
        Split tiny = () -> HostSource.reading(batch(1));

        QueryProfile profile = profile(HostSource.scan(giant, tiny, tiny).apply(costing(1)), lanes(3));

        assertThat(found(profile)).containsExactly(IMBALANCE + " scan");
        assertThat(profile.findings().get(0).advice()).contains("splits");
    }

    @Test
    void costlyRowsAreBlamedOnTheirOperatorOnceThatIsBeyondAPauseOfTheJvm() {
        LongFunction<Plan> slowInOneLane = millis -> NumberSource.scan(2, 50)
                .exchange(Exchange.hash(2, "n"))
                .apply(LaneOperator.of(lane -> {
                    pass(lane.lane() == 1 ? millis : 0);
                    return Operator.mapping(lane.input(0), batch -> batch);
                }));

        assertThat(found(slowInOneLane.apply(300), lanes(2))).isEmpty();
        assertThat(profile(slowInOneLane.apply(3_000), lanes(2)).findings())
                .map(Finding::kind)
                .containsExactly(IMBALANCE);
    }

    @Test
    void aLaneThatMerelyGotTheWorkerFirstIsNoImbalance() {
        use(builder().slice(Duration.ofHours(1)));

        QueryProfile profile =
                profile(NumberSource.scan(40, 4_000).apply(costing(1)).aggregate(count()), lanes(2));

        assertThat(node(profile, "scan").rowsPerLane()).containsExactly(160_000L, 0L);
        assertThat(found(profile)).isEmpty();
    }

    @Test
    void workAboveAGatherIsASerialBottleneckUnlessOnlyOneLaneWasAllowed() {
        Plan plan = NumberSource.scan(8, 20_000).apply(costing(1).needing(Need.oneLane()));

        QueryProfile profile = profile(plan, lanes(4));

        assertThat(found(profile)).containsExactly(SERIAL_BOTTLENECK + " gather");
        assertThat(profile.findings().get(0).measured()).contains("160.0 ms over 160,000 rows", "most in #1 custom");
        assertThat(found(plan, lanes(1))).isEmpty();
    }

    @Test
    void aSmallSerialPartIsNoBottleneck() {
        assertThat(found(
                        NumberSource.scan(8, 20_000)
                                .apply(costing(20))
                                .apply(costing(1).needing(Need.oneLane())),
                        lanes(4)))
                .isEmpty();
    }

    @Test
    void oneSlowProducerStarvesItsConsumers() {
        Plan plan = NumberSource.scan(1, 160_000)
                .apply(costing(1).needing(Need.oneLane()))
                .exchange(Exchange.demand(4));

        assertThat(found(plan.aggregate(count()), QueryOptions.defaults().withMaxLanes(4)))
                .containsExactly(SERIAL_BOTTLENECK + " scan", STARVED_CONSUMERS + " exchange");
    }

    @Test
    void aSlowSourceStarvesThemToo() {
        Batch[] batches = Collections.nCopies(5, batch(1, 2, 3, 4, 5, 6, 7, 8)).toArray(Batch[]::new);

        QueryProfile profile = profile(
                HostSource.scan(waiting(500, batches)).exchange(Exchange.hash(2, "n")), QueryOptions.defaults());

        assertThat(found(profile)).containsExactly(STARVED_CONSUMERS + " exchange");
        assertThat(profile.findings().get(0).measured()).contains("#2 scan waited 2,500.0 ms for its source");
    }

    @Test
    void consumersWithLessToDoThanAsManyProducersAreNotStarved() {
        assertThat(found(
                        NumberSource.scan(40, 10_000)
                                .apply(costing(1))
                                .exchange(Exchange.hash(2, "n"))
                                .aggregate(count()),
                        lanes(2)))
                .isEmpty();
    }

    @Test
    void anExchangeSpillIsAMatterOfShapeAndOverflowInMemoryIsNone() {
        QueryProfile profile = profile(deadlocking(), tight());

        assertThat(found(profile)).containsExactly(EXCHANGE_SPILL + " exchange");
        assertThat(profile.toString().replaceAll("\\s+", " "))
                .endsWith(profile.findings().get(0) + " ")
                .contains("not from a lack of memory");
        assertThat(found(deadlocking(), tight().withOverflowAllowance(1 << 20))).isEmpty();
    }

    @Test
    void aSpillForMemoryIsToldApartEvenInAnExchange() {
        // These keys do not pack into less than their 3 MB.
        Plan rows = keys(2, 200_000, index -> new SplittableRandom(index).nextLong());
        QueryOptions small = lanes(2).withMemoryLimit(2 << 20).withBatchRows(512);

        assertThat(found(rows.distinct(), small)).containsExactly(MEMORY_SPILL + " aggregate");
        assertThat(found(rows.exchange(Exchange.range(2, SortKey.asc("n"))), small))
                .containsExactly(MEMORY_SPILL + " exchange");
    }

    @Test
    void timeInWhichOtherQueriesHadTheWorkersIsLost() {
        Plan plan = NumberSource.scan(20, 10).apply(costing(200)).aggregate(count());
        assertThat(found(plan, lanes(1))).isEmpty();

        try (Query other = engine().start(plan, lanes(1))) {
            QueryProfile profile = profile(plan, lanes(1));

            assertThat(found(profile)).containsExactly(OTHER_QUERIES.name());
            assertThat(profile.toString()).contains("CPU waits of ");
            assertThat(other.toList()).hasSize(1);
        }
    }

    @Test
    void soIsTimeInTheQueueForAdmission() {
        use(builder().admission(1, 1));
        Plan plan = NumberSource.scan(2, 10).apply(costing(1_000));

        try (Query first = engine().start(plan, lanes(1));
                Query second = engine().start(plan, lanes(1))) {
            assertThat(engine().monitor().waitingLanes())
                    .map(WaitingLane::reason)
                    .containsExactly(WaitReason.ADMISSION);
            first.toList();
            second.toList();

            assertThat(second.profile().waits().time(WaitReason.ADMISSION)).hasMillis(20);
            assertThat(second.profile().findings())
                    .singleElement()
                    .extracting(Finding::advice)
                    .asString()
                    .startsWith("Admit more");
        }
    }
}
