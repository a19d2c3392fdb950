package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.support.NumberSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lanes that wait for each other before they give the right rows that found no match. */
class ProbeBarrierTest extends EngineFixture {
    private static final Plan RIGHT = NumberSource.scan(4, 25_000).rename("n", "m");

    @Test
    void aLaneThatStopsEarlyLeavesNoOtherWaitingAndNoMatchedRowPadded() {
        LaneOperator firstLaneStops = LaneOperator.of(
                lane -> lane.lane() == 0 ? () -> Step.DONE : Operator.mapping(lane.input(0), batch -> batch));
        Plan plan = NumberSource.scan(4, 25_000)
                .exchange(Exchange.hash(2, "n"))
                .rightJoin(RIGHT, on("n", "m"))
                .apply(firstLaneStops);

        assertThat(checked.rows(plan, lanes(2).withChannelDepth(1)))
                .hasSizeBetween(40_000, 60_000)
                .allMatch(pair -> pair.get(1).equals(pair.get(0)));
    }

    /** The gather reads lane 0, which waits at the barrier for lane 1, whose channel to the gather is full. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aDeadlockThroughTheBarrierIsBroken(int workers) {
        use(Engine.builder().workers(workers));
        Plan plan = NumberSource.scan(4, 20_000)
                .exchange(Exchange.hash(2, "n"))
                .rightJoin(RIGHT, on("n", "m"))
                .exchange(Exchange.gather().laneByLane())
                .aggregate(count("n"), count("m"));

        assertThat(checked.rows(plan, lanes(2).withChannelDepth(1))).containsExactly(row(80_000L, 100_000L));
    }
}
