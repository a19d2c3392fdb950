package dev.anabranch.diagnosing;

import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.exchange.Arrival;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.profile.ExchangeProfile;
import dev.anabranch.profile.NodeLane;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.NumberSource;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FiguresTest extends TimedEngine {
    static Stream<Exchange> exchanges() {
        return Stream.of(
                Exchange.gather(),
                Exchange.gather().inSourceOrder(),
                Exchange.gather().laneByLane(),
                Exchange.demand(5),
                Exchange.roundRobin(5),
                Exchange.hash(5, "n"),
                Exchange.hash(5, "n").merging(asc("n")),
                Exchange.range(5, asc("n")));
    }

    @ParameterizedTest
    @MethodSource("exchanges")
    void rowsSentEqualRowsReceived(Exchange exchange) {
        use(Engine.builder().workers(2));
        Plan sorted = Plan.scan(
                new GeneratedSource(NumberSource.SCHEMA, 9, 300, (index, row) -> row.setLong(0, index), asc("n")));

        NodeProfile node = profile(sorted.exchange(exchange), tight().withForcedLanes(3))
                .root()
                .inputs()
                .get(0);

        ExchangeProfile figures = node.exchange().orElseThrow();
        assertThat(figures.rowsSent()).isEqualTo(node.inputs().get(0).rowsPerLane());
        assertThat(IntStream.range(0, exchange.lanes())
                        .mapToObj(figures.traffic()::rowsTo)
                        .toList())
                .isEqualTo(node.rowsPerLane());
        assertThat(node.rows()).isEqualTo(2_700);
        assertThat(figures.traffic().totalBytes()).isEqualTo(8 * 2_700);
        assertThat(figures.pagesRead()).isEqualTo(figures.pagesWritten());
        assertThat(figures.keepsOrder()).isEqualTo(exchange.arrival() != Arrival.ANY);
    }

    @Test
    void anExchangeSaysWhoSentWhatToWhom() {
        Plan plan = NumberSource.scan(1, 100).exchange(Exchange.range(List.of(asc("n")), List.of(List.of(75L))));

        QueryProfile profile = profile(plan, QueryOptions.defaults().withPageBytes(400));

        assertThat(node(profile, "exchange").exchange().orElseThrow().traffic().toString())
                .isEqualTo("""
                producer  consumer             rows              bytes
                       0         0               75                600
                       0         1               25                200
                """);
        assertThat(profile.toString()).contains("""
                #1 exchange into 2 lanes by given ranges of n, in any order
                """, """
                    serial to parallel (1:2), a lane sent 100 and received 25 to 75
                    3 packets 67% full
                """);
    }

    @Test
    void worktablePagesBelongToTheLaneThatWroteThem() {
        QueryProfile profile = profile(deadlocking(), tight());

        NodeProfile node = node(profile, "exchange");
        ExchangeProfile exchange = node.exchange().orElseThrow();
        assertThat(exchange.deadlocks()).isPositive();
        assertThat(exchange.pagesWritten())
                .isPositive()
                .isEqualTo(exchange.pagesRead())
                .isEqualTo(profile.summary().worktablePages());
        assertThat(node.perLane()).map(NodeLane::spilledPages).containsExactly(exchange.pagesWritten(), 0L, 0L);
        assertThat(node.perLane().get(0).spilledBytes()).isEqualTo(node.spilledBytes());
        assertThat(node.perLane()).map(NodeLane::isSink).containsExactly(true, false, false);
        assertThat(node.perLane().get(0).rows()).isEqualTo(2_000);
    }

    @Test
    void countersAndMemoryAreKeptPerLane() {
        HostOperator hoarder = HostOperator.of(context -> lane -> Operator.mapping(lane.input(0), batch -> {
            context.counter("seen").add(batch.rowCount());
            context.memory().reserve(1_000L * batch.rowCount());
            context.memory().release(1_000L * batch.rowCount());
            return batch;
        }));
        Plan plan = NumberSource.scan(1, 100)
                .exchange(Exchange.range(List.of(asc("n")), List.of(List.of(75L))))
                .apply(hoarder);

        NodeProfile node = node(profile(plan, QueryOptions.defaults()), "custom");

        assertThat(node.counter("seen")).isEqualTo(100);
        assertThat(node.perLane()).map(lane -> lane.counters().get("seen")).containsExactly(75L, 25L);
        assertThat(node.perLane()).map(NodeLane::peakMemoryBytes).containsExactly(75_000L, 25_000L);
    }

    @Test
    void anEndedQueryHasOneProfile() {
        try (Query query = engine().start(deadlocking().aggregate(count()), tight().withTimeline(true))) {
            query.toList();
            QueryProfile first = query.profile();
            pass(5);

            assertThat(query.profile()).isEqualTo(first).hasSameHashCodeAs(first);
        }
    }

    @Test
    void everyFormCanBeTakenAtAnyMomentOfARunningQuery() {
        use(Engine.builder().workers(2));
        Plan plan = Plan.scan(NumberSource.endless())
                .exchange(Exchange.hash(3, "n"))
                .join(NumberSource.scan(2, 5), JoinKeys.on("n", "n"))
                .aggregate(count());
        for (int run = 0; run < 10; run++) {
            try (Query query = engine().start(plan, tight().withForcedLanes(3).withTimeline(true))) {
                long before = 0;
                for (int look = 0; look < 5; look++) {
                    QueryProfile profile = query.profile();
                    assertThat(List.of(profile.toString(), profile.toDetailedJson(), profile.toHtml()))
                            .allMatch(form -> form.contains("hash join"));
                    assertThat(engine().monitor().waitingLanes())
                            .noneMatch(lane -> lane.duration().isNegative());
                    assertThat(node(profile, "scan").rows()).isGreaterThanOrEqualTo(before);
                    before = node(profile, "scan").rows();
                }
            }
        }
    }

    @Test
    void aGaugeKeepsItsLastValueButNotItsOperatorAndOneThatThrowsIsLeftOut() {
        AtomicReference<WeakReference<?>> state = new AtomicReference<>();
        HostOperator gauged = HostOperator.of(context -> {
            List<Long> held = new ArrayList<>(List.of(1L, 2L));
            state.set(new WeakReference<>(held));
            context.gauge("held", held::size);
            context.gauge("broken", () -> held.get(7));
            return new OperatorFactory() {
                @Override
                public Operator open(LaneContext lane) {
                    return Operator.mapping(lane.input(0), batch -> batch);
                }

                @Override
                public void close() {
                    held.clear();
                }
            };
        });
        try (Query query = engine().start(NumberSource.scan(1, 3).apply(gauged))) {
            query.toList();
            assertThat(node(query.profile(), "custom").counters()).isEqualTo(Map.of("held", 2L));
            awaitUntil(() -> {
                System.gc();
                return state.get().refersTo(null);
            });
            assertThat(node(query.profile(), "custom").counter("held")).isEqualTo(2);
        }
    }
}
