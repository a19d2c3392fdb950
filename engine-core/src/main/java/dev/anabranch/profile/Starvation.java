package dev.anabranch.profile;

import dev.anabranch.operator.WaitReason;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;

/**
 * Finds an exchange whose consumers mostly waited because too few producers did the work, or because those waited for
 * their source. Consumers that merely have less to do than as many busy producers are no fault.
 */
final class Starvation {
    private static final double LEAST_SHARE = 0.25;
    private static final double MOST_HELD_BACK = 0.25;
    private static final double MOST_PRODUCERS_PER_CONSUMER = 0.6;

    private Starvation() {}

    static Optional<Finding> above(Pipeline producers, Stakes stakes) {
        NodeProfile exchange = producers.sink;
        int consumers = exchange.exchange().map(ExchangeProfile::consumers).orElse(0);
        if (consumers < 2) {
            return Optional.empty();
        }
        Waits waits = exchange.waits();
        Duration starved = waits.time(WaitReason.NO_PACKET)
                .plus(waits.time(WaitReason.MERGE_INPUT))
                .dividedBy(consumers);
        Duration life = producers.total(lane -> lane.end().minus(lane.start()));
        Duration atSource = producers.total(lane -> lane.waits().time(WaitReason.SOURCE));
        Duration busy = producers.total(LaneProfile::busy);
        boolean waitsForSource = Wording.share(atSource, life) >= 0.5;
        double working = Wording.share(busy, producers.busiestLane().busy());
        LaneProfile slowest = Collections.max(producers.lanes, Comparator.comparing(LaneProfile::end));
        if (!(waitsForSource || working <= MOST_PRODUCERS_PER_CONSUMER * consumers)
                || Wording.share(waits.time(WaitReason.CHANNEL_FULL), life) > MOST_HELD_BACK
                || Wording.share(starved, slowest.end().minus(slowest.start())) < 0.5
                || !stakes.matter(starved, producers.rowsOf(producers.busiestLane()), LEAST_SHARE)) {
            return Optional.empty();
        }
        String measured = "The " + consumers + " lanes above " + exchange.label() + " each waited "
                + Wording.time(starved) + " for rows, while ";
        if (waitsForSource) {
            NodeProfile source = Collections.max(
                    producers.nodes, Comparator.comparing(node -> node.waits().time(WaitReason.SOURCE)));
            return Optional.of(Finding.at(
                    exchange,
                    Finding.Kind.STARVED_CONSUMERS,
                    measured + source.label() + " waited " + Wording.time(atSource) + " for its source.",
                    "Make the source faster, or have it read ahead or in more splits."));
        }
        return Optional.of(Finding.at(
                exchange,
                Finding.Kind.STARVED_CONSUMERS,
                measured + Wording.count(Math.max(1, Math.round(working)), "lane")
                        + " worked to produce them, mostly in "
                        + producers.busiestNode().label() + ".",
                "More lanes above the exchange will not help; spread the work below it."));
    }
}
