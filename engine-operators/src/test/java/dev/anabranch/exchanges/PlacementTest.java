package dev.anabranch.exchanges;

import static dev.anabranch.exchanges.KeyedRows.BY_KEY;
import static dev.anabranch.exchanges.KeyedRows.ON_KEY;
import static dev.anabranch.exchanges.KeyedRows.sorted;
import static dev.anabranch.exchanges.KeyedRows.sortedRight;
import static dev.anabranch.exchanges.KeyedRows.table;
import static dev.anabranch.function.Aggregates.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Plan;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.function.Aggregates;
import dev.anabranch.operator.Need;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The exchanges that the planner places, and those of a host that it refuses. */
class PlacementTest {
    private static final LaneOperator CUSTOM = LaneOperator.observing((lane, batch) -> {});

    private final Plan unsorted = Plan.scan(table(4, 10, row -> row));
    private final Plan left = sorted(4, 10, row -> row);
    private final Plan right = sortedRight(4, 10, row -> row);

    /** The exchanges and sorts of a plan, root first. */
    private static List<String> placedIn(Plan plan) {
        return plan.explain()
                .lines()
                .map(line -> line.replaceFirst(".*#\\d+ ", ""))
                .filter(line -> line.matches("(exchange|gather|sort|parallel sort|top-N).*"))
                .toList();
    }

    @Test
    void scansHashJoinsAndAggregatesNeedNoExchange() {
        assertThat(placedIn(unsorted.join(right, ON_KEY)
                        .groupBy("k")
                        .aggregate(Aggregates.count().as("n"))))
                .isEmpty();
    }

    @Test
    void anOrderIsSortedOnlyIfItIsNotThereYetAndGatheredOnlyForWhatNeedsIt() {
        assertThat(placedIn(unsorted.orderBy(BY_KEY))).containsExactly("parallel sort by k");
        assertThat(placedIn(unsorted.orderBy(BY_KEY).offset(1)))
                .containsExactly("gather in source order", "parallel sort by k");
        assertThat(placedIn(unsorted.orderBy(BY_KEY).limit(5))).containsExactly("gather merging by k", "top-N 5 by k");
        assertThat(placedIn(left.orderBy(BY_KEY).limit(5))).containsExactly("gather in source order");
    }

    @Test
    void aMergeJoinRepartitionsBothInputsAndKeepsTheOrderThatTheyHave() {
        assertThat(placedIn(unsorted.mergeJoin(right, ON_KEY)))
                .containsExactly(
                        "sort by k", "exchange by hash of k, in any order", "exchange by hash of k, merging by k");
    }

    @Test
    void rowsThatAreTogetherAlreadyAreNotMovedAgain() {
        LaneOperator perKey = CUSTOM.needing(Need.together(List.of("k", "v")));

        assertThat(placedIn(unsorted.apply(perKey))).containsExactly("exchange by hash of k, v, in any order");
        assertThat(placedIn(unsorted.exchange(Exchange.range(2, BY_KEY)).apply(perKey)))
                .containsExactly("exchange into 2 lanes by sampled ranges of k, in any order");
    }

    @Test
    void anOperatorThatSaysNothingGetsOneLane() {
        assertThat(placedIn(unsorted.apply(CUSTOM.needing(Need.oneLane())))).containsExactly("gather in any order");
    }

    @Test
    void costlyRowsAreDealtOnDemandAndASerialOrderIsRestored() {
        assertThat(placedIn(unsorted.apply(CUSTOM.costly()))).containsExactly("exchange on demand, in any order");
        assertThat(placedIn(left.orderBy(BY_KEY).apply(CUSTOM.costly())))
                .containsExactly(
                        "gather in source order", "exchange on demand, in source order", "gather in source order");
    }

    @Test
    void costlyRowsStayInTheirLanesForATotalButNotForALimitBelowIt() {
        Plan costly = left.orderBy(BY_KEY).apply(CUSTOM.costly());
        assertThat(placedIn(costly.aggregate(count())))
                .containsExactly("exchange on demand, in any order", "gather in source order");
        assertThat(placedIn(costly.limit(5).aggregate(count()))).contains("exchange on demand, in source order");
    }

    @Test
    void aCostlyOperatorKeepsTheOrderThatAHostsExchangeAboveItReliesOn() {
        Plan costly = left.apply(CUSTOM.costly());

        assertThat(placedIn(costly.exchange(Exchange.gather().merging(BY_KEY)))).containsExactly("gather merging by k");
        assertThat(placedIn(
                        left.exchange(Exchange.range(Exchange.ANY_LANES, BY_KEY).merging(BY_KEY))
                                .apply(CUSTOM.costly())
                                .exchange(Exchange.gather().laneByLane())))
                .containsExactly("gather lane by lane", "exchange by sampled ranges of k, merging by k");
        assertThat(placedIn(costly.select("v").exchange(Exchange.gather().inSourceOrder())))
                .containsExactly("gather in source order");
    }

    @Test
    void aMergeOfUnsortedInputIsRefused() {
        assertRefused(() -> unsorted.exchange(Exchange.gather().merging(BY_KEY)), "its input is in no known order");
        assertRefused(() -> left.exchange(Exchange.gather().merging(SortKey.desc("k"))), "its input is sorted by k");
        assertRefused(
                () -> left.exchange(Exchange.demand(2))
                        .exchange(Exchange.gather().merging(BY_KEY)),
                "no known order");
    }

    @Test
    void sourceOrderIsRefusedOnceItIsLost() {
        Exchange restore = Exchange.gather().inSourceOrder();

        assertRefused(() -> unsorted.sortEachLane(BY_KEY).exchange(restore), "source order is lost");
        assertRefused(
                () -> left.exchange(Exchange.hash(2, "k").inSourceOrder()).exchange(restore), "source order is lost");
        assertRefused(() -> left.exchange(Exchange.range(2, BY_KEY).inSourceOrder()), "sampled ranges cannot keep");
    }

    @Test
    void aBroadcastThatWouldRepeatRowsIsRefused() {
        Plan everywhere = left.exchange(Exchange.broadcast(2));

        assertRefused(() -> everywhere, "once for each lane");
        assertRefused(() -> everywhere.aggregate(Aggregates.count().as("n")), "once for each lane");
        assertRefused(() -> everywhere.mergeJoin(right, ON_KEY), "once for each lane");
        assertRefused(() -> everywhere.join(right, ON_KEY), "once for each lane");
    }

    @Test
    void anExchangeThatKeepsEqualKeysApartIsRefused() {
        assertRefused(() -> left.exchange(Exchange.roundRobin(2)).mergeJoin(right, ON_KEY), "hashed by [k]");
        assertRefused(() -> left.exchange(Exchange.hash(2, "v")).mergeJoin(right, ON_KEY), "hashed by [k]");
        assertRefused(
                () -> left.exchange(Exchange.range(2, BY_KEY).splittingHotValues())
                        .apply(CUSTOM.needing(Need.together(List.of("k")))),
                "hashed by [k]");
        assertRefused(
                () -> left.exchange(Exchange.hash(2, "k")).mergeJoin(right.exchange(Exchange.hash(3, "k")), ON_KEY),
                "different numbers of lanes, [2, 3]");
    }

    @Test
    void anExchangeThatMakesNoSenseIsRefused() {
        assertRefused(() -> left.exchange(Exchange.hash(2, "key")), "key");
        assertRefused(() -> left.exchange(Exchange.hash(2)), "at least one column");
        assertRefused(() -> left.exchange(Exchange.demand(-1)), "cannot have -1 lanes");
        assertRefused(() -> left.exchange(Exchange.gather().merging()), "at least one key");
        assertRefused(() -> left.exchange(Exchange.demand(2).splittingHotValues()), "only a range routing");
        assertRefused(
                () -> left.exchange(Exchange.range(List.of(BY_KEY), List.of(List.of(2), List.of(1)))),
                "must be in the order k");
        assertRefused(
                () -> left.exchange(Exchange.range(List.of(BY_KEY), List.of(List.of(1, 2)))),
                "one value for each of [k]");
    }

    private static void assertRefused(Supplier<Plan> plan, String reason) {
        assertThatThrownBy(() -> plan.get().explain())
                .isInstanceOfSatisfying(
                        QueryException.class, e -> assertThat(e.category()).isEqualTo(ErrorCategory.INVALID_PLAN))
                .hasMessageContaining(reason);
    }
}
