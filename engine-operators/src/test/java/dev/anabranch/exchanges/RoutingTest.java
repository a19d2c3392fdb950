package dev.anabranch.exchanges;

import static dev.anabranch.exchanges.KeyedRows.BY_KEY;
import static dev.anabranch.exchanges.KeyedRows.TIGHT;
import static dev.anabranch.exchanges.KeyedRows.ascending;
import static dev.anabranch.exchanges.KeyedRows.column;
import static dev.anabranch.exchanges.KeyedRows.sorted;
import static dev.anabranch.exchanges.KeyedRows.table;
import static dev.anabranch.exchanges.KeyedRows.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.exchange.Arrival;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.exchange.Routing;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(ints = {1, 4})
class RoutingTest {
    private static final int ROWS = 1200;
    private static final int LANES = 3;
    private static final Exchange GIVEN_RANGES = Exchange.range(List.of(BY_KEY), List.of(List.of(10), List.of(40)));

    private final CheckedEngine engine;

    RoutingTest(int workers) {
        engine = CheckedEngine.withWorkers(workers);
    }

    @AfterEach
    void nothingLeaks() {
        engine.close();
    }

    private static long keyOf(long row) {
        return row / 20;
    }

    static List<Exchange> routings() {
        return List.of(
                Exchange.hash(LANES, "k"),
                Exchange.roundRobin(LANES),
                Exchange.demand(LANES),
                Exchange.broadcast(LANES),
                GIVEN_RANGES,
                GIVEN_RANGES.splittingHotValues(),
                Exchange.range(LANES, BY_KEY),
                Exchange.range(LANES, BY_KEY).splittingHotValues(),
                Exchange.gather());
    }

    /** Every routing with every arrival that it allows. */
    static Stream<Exchange> exchanges() {
        return routings().stream()
                .flatMap(each -> Stream.of(each, each.merging(BY_KEY), each.inSourceOrder(), each.laneByLane()))
                .filter(each -> each.arrival() != Arrival.SOURCE_ORDER
                        || !(each.routing() instanceof Routing.Range range && range.bounds() == null));
    }

    /** The numbers of the rows that each consumer lane gets. */
    private List<List<Long>> received(Plan input, Exchange exchange, int producers) {
        List<List<Long>> lanes = Stream.<List<Long>>generate(ArrayList::new)
                .limit(exchange.lanes())
                .toList();
        OperatorDefinition collect = new OperatorDefinition() {
            @Override
            public Schema outputSchema(List<Schema> inputs) {
                return inputs.get(0);
            }

            @Override
            public Need need(int index) {
                return Need.anyLane().orReplicated().whole();
            }

            @Override
            public OperatorFactory start(OperatorContext context) {
                return new OperatorFactory() {
                    @Override
                    public Operator openSink(int index, LaneContext lane) {
                        return () -> {
                            Batch batch = lane.input(0).poll();
                            for (int row = 0; batch != null && row < batch.rowCount(); row++) {
                                lanes.get(lane.lane()).add(batch.column(1).getLong(row));
                            }
                            return lane.input(0).needOrDone();
                        };
                    }

                    @Override
                    public Operator open(LaneContext lane) {
                        return () -> Step.DONE;
                    }
                };
            }
        };
        engine.run(input.exchange(exchange).apply(collect), TIGHT.withForcedLanes(producers));
        return lanes;
    }

    @ParameterizedTest
    @MethodSource("exchanges")
    void eachRowReachesTheRightLanesInThePromisedOrder(Exchange exchange) {
        for (int producers : new int[] {1, 4}) {
            int[] producerOf = new int[ROWS];
            Plan input = sorted(24, ROWS / 24, RoutingTest::keyOf).apply(LaneOperator.observing((lane, batch) -> {
                for (int row = 0; row < batch.rowCount(); row++) {
                    producerOf[(int) batch.column(1).getLong(row)] = lane;
                }
            }));

            List<List<Long>> lanes = received(input, exchange, producers);

            assertRouted(exchange.routing(), lanes);
            Comparator<Long> byProducer = Comparator.<Long>comparingInt(row -> producerOf[row.intValue()])
                    .thenComparingLong(row -> row);
            for (List<Long> lane : lanes) {
                switch (exchange.arrival()) {
                    case SOURCE_ORDER -> assertThat(lane).isSorted();
                    case LANE_BY_LANE -> assertThat(lane).isSortedAccordingTo(byProducer);
                    case MERGED ->
                        assertThat(lane)
                                .isSortedAccordingTo(Comparator.comparingLong(RoutingTest::keyOf)
                                        .thenComparing(byProducer));
                    case ANY ->
                        lane.stream()
                                .collect(Collectors.groupingBy(row -> producerOf[row.intValue()]))
                                .values()
                                .forEach(ofOneProducer ->
                                        assertThat(ofOneProducer).isSorted());
                }
            }
        }
    }

    private static void assertRouted(Routing routing, List<List<Long>> lanes) {
        if (routing == Routing.Blind.BROADCAST) {
            lanes.forEach(lane -> assertThat(ascending(lane)).isEqualTo(upTo(ROWS)));
            return;
        }
        assertThat(ascending(lanes.stream().flatMap(List::stream).toList())).isEqualTo(upTo(ROWS));
        List<Long> keysLaneByLane = lanes.stream()
                .flatMap(
                        lane -> lane.stream().map(RoutingTest::keyOf).distinct().sorted())
                .toList();
        if (routing instanceof Routing.Range range) {
            assertThat(keysLaneByLane).isSorted();
            if (range.bounds() == null) {
                lanes.forEach(lane -> assertThat(lane).hasSizeBetween(ROWS / 5, ROWS / 2));
            } else if (!range.splitsHotValues()) {
                assertThat(lanes).extracting(List::size).containsExactly(200, 600, 400);
            }
        }
        if (routing instanceof Routing.Hash || (routing instanceof Routing.Range range && !range.splitsHotValues())) {
            assertThat(keysLaneByLane).doesNotHaveDuplicates();
        }
        if (routing instanceof Routing.Hash) {
            lanes.forEach(lane -> assertThat(lane).isNotEmpty());
        } else if (routing == Routing.Blind.ROUND_ROBIN) {
            lanes.forEach(lane -> assertThat(lane).hasSizeBetween(ROWS / 6, ROWS / 2));
        }
    }

    @Test
    void aHotValueIsSharedAmongLanesOnlyIfThatIsAllowed() {
        Plan input = Plan.scan(table(8, 1000, row -> row % 20 == 0 ? row : 4001));
        Exchange ranges = Exchange.range(4, BY_KEY);

        assertThat(received(input, ranges, 2)).anyMatch(lane -> lane.size() >= 7600);
        assertThat(received(input, ranges.splittingHotValues(), 2)).allMatch(lane -> lane.size() < 2400);
    }

    @Test
    void amongRowsThatTieTheLowestProducerLaneGoesFirst() {
        Plan plan = Plan.scan(table(3, 400, row -> row % 5))
                .exchange(Exchange.range(List.of(SortKey.desc("v")), List.of(List.of(799), List.of(399))))
                .sortEachLane(BY_KEY, SortKey.asc("v"))
                .exchange(Exchange.gather().merging(BY_KEY));

        assertThat(column(engine.rows(plan, TIGHT), 1))
                .hasSize(1200)
                .isSortedAccordingTo(Comparator.<Long>comparingLong(v -> v % 5)
                        .thenComparingLong(v -> -(v / 400))
                        .thenComparingLong(v -> v));
    }

    @Test
    void aMergeFollowsEachKeysDirectionAndPlaceForNulls() {
        List<String> texts = Arrays.asList(null, "😀", "Ａ", "the same start b", "the same start a", "");
        List<Double> numbers = Arrays.asList(Double.NEGATIVE_INFINITY, -1.5, 0.0, 2.5, Double.NaN, null);
        Schema schema = Schema.of(Column.nullable("text", Type.VARCHAR), Column.nullable("number", Type.DOUBLE));
        SortKey[] keys = {SortKey.desc("text").withNullsFirst(), SortKey.asc("number")};
        Plan plan = Plan.scan(new GeneratedSource(
                        schema,
                        6,
                        60,
                        (index, row) ->
                                row.set(0, texts.get((int) index % 6)).set(1, numbers.get((int) index / 6 % 6))))
                .exchange(Exchange.roundRobin(4))
                .sortEachLane(keys)
                .exchange(Exchange.gather().merging(keys));

        assertThat(engine.rows(plan, TIGHT))
                .isEqualTo(IntStream.range(0, 360)
                        .mapToObj(i -> CheckedEngine.row(texts.get(i / 60), numbers.get(i / 10 % 6)))
                        .toList());
    }

    @Test
    void anOffsetAppliesOnce() {
        Plan scan = Plan.scan(table(8, 100, row -> row));

        assertThat(engine.rows(scan.offset(50), TIGHT)).hasSize(750);
        assertThat(engine.rows(scan.offset(780).limit(30), TIGHT)).hasSize(20);
        assertThat(column(engine.rows(scan.orderBy(BY_KEY).offset(50).limit(3), TIGHT), 0))
                .containsExactly(50L, 51L, 52L);
        assertThat(column(engine.rows(scan.orderBy(BY_KEY).limit(53).offset(50), TIGHT), 0))
                .containsExactly(50L, 51L, 52L);
    }
}
