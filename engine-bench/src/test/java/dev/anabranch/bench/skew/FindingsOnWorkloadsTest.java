package dev.anabranch.bench.skew;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.tpch.TpchData;
import dev.anabranch.bench.tpch.TpchQueries;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.function.Aggregates;
import dev.anabranch.profile.Finding;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.profile.QueryProfile;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a clock that ticks once each time that it is read, so that a lane's time is about the number of its steps. */
class FindingsOnWorkloadsTest {
    private static final long TICK_NANOS = 200_000;

    /** At this scale the largest tables have more than the rows that a finding needs. */
    private static final SkewData SKEW = new SkewData(0.03, 0);

    /** Splits are small, so that lanes can share these tables as they share large ones. */
    private static final TpchData TPCH = new TpchData(0.02, table -> table.splitRows(2_000));

    private static QueryProfile profile(Plan plan, QueryOptions options) {
        AtomicLong clock = new AtomicLong();
        try (Engine engine = Engine.builder()
                        .workers(0)
                        .seed(1)
                        .clock(() -> clock.addAndGet(TICK_NANOS))
                        .build();
                Query query = engine.start(plan, options)) {
            query.toList();
            QueryProfile profile = query.profile();
            assertThat(engine.memoryInUse()).isZero();
            return profile;
        }
    }

    /** Each finding as its kind and the plan line of its node. */
    private static List<String> found(QueryProfile profile) {
        return profile.findings().stream()
                .map(finding -> {
                    NodeProfile node = profile.nodes().get(finding.nodeId().orElseThrow());
                    return finding.kind() + " " + node.name() + " " + node.details();
                })
                .toList();
    }

    private static void assertNothingIsLost(QueryProfile profile) {
        for (NodeProfile node : profile.nodes()) {
            node.exchange()
                    .ifPresent(exchange -> assertThat(IntStream.range(0, exchange.consumers())
                                    .mapToObj(exchange.traffic()::rowsTo)
                                    .toList())
                            .as(node.label())
                            .isEqualTo(node.rowsPerLane()));
        }
    }

    private static QueryProfile forced(BadPlan bad) {
        QueryOptions options = QueryOptions.defaults().withMaxLanes(4).withBatchRows(512);
        QueryProfile own = profile(bad.query().plan(), options);
        assertThat(found(own)).as("the engine's own plan:\n" + own).isEmpty();
        QueryProfile profile = profile(bad.plan(), ForcedShapes.withoutAllowance(options));
        assertNothingIsLost(profile);
        return profile;
    }

    @Test
    void mergingExchangesSpillInTheOneThatCarriesTheOrders() {
        QueryProfile profile = forced(BadPlan.mergingExchanges(new SkewData(0.1, 0)));

        assertThat(profile.findings())
                .filteredOn(finding -> finding.kind() == Finding.Kind.EXCHANGE_SPILL)
                .singleElement()
                .satisfies(finding -> assertThat(profile.nodes()
                                .get(finding.nodeId().orElseThrow())
                                .inputs()
                                .get(0)
                                .details())
                        .startsWith("orders"));
    }

    @Test
    void aSerialInnerScanIsABottleneckThatStarvesTheLanesAbove() {
        assertThat(found(forced(BadPlan.serialInnerScan(SKEW))))
                .containsExactly(
                        "SERIAL_BOTTLENECK scan posts (type, editor)",
                        "STARVED_CONSUMERS exchange by hash of editor, in any order");
    }

    @Test
    void wholeKeyValuesUnbalanceTheLanesOfTheirExchange() {
        assertThat(found(forced(BadPlan.wholeKeyValues(SKEW))))
                .filteredOn(finding -> finding.startsWith("IMBALANCE"))
                .containsExactly("IMBALANCE exchange by sampled ranges of promo, in any order");
    }

    @Test
    void tpchWouldRaiseOneIfItsLargestTableWereScannedInOneLane() {
        Plan serial = Plan.scan(new OneCursor(
                        TpchQueries.all(TPCH, 0).get("q6").get().tables().get(0)))
                .exchange(Exchange.gather())
                .aggregate(Aggregates.sum("l_quantity"));

        assertThat(found(profile(serial, QueryOptions.defaults().withMaxLanes(2))))
                .containsExactly("SERIAL_BOTTLENECK scan lineitem (l_quantity)");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8})
    void tpchRaisesNone(int lanes) {
        TpchQueries.all(TPCH, 0).forEach((name, query) -> {
            QueryProfile profile =
                    profile(query.get().plan(), QueryOptions.defaults().withMaxLanes(lanes));
            assertThat(profile.findings()).as(name + ":\n" + profile).isEmpty();
        });
    }
}
