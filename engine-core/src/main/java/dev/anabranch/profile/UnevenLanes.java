package dev.anabranch.profile;

import java.time.Duration;
import java.util.Optional;

/** Finds a pipeline in which one lane worked on while the others had nothing to do. */
final class UnevenLanes {
    private static final double LEAST_SHARE = 0.2;

    private static final double MOST_RUNNABLE_OF_OTHERS = 0.7;

    private UnevenLanes() {}

    static Optional<Finding> in(Pipeline pipeline, Stakes stakes) {
        int count = pipeline.lanes.size();
        LaneProfile hot = pipeline.busiestLane();
        Duration busy = pipeline.total(LaneProfile::busy);
        double timeShare = Wording.share(hot.busy(), busy);
        if (!isLopsided(timeShare, count)) {
            return Optional.empty();
        }
        Optional<NodeProfile> origin = pipeline.nodes.stream()
                .filter(node -> isLopsided(rowShare(pipeline, node, hot), count))
                .findFirst();
        // Time that the lane's rows do not explain may be a pause of its worker's thread.
        double explained = origin.map(node -> Math.min(timeShare, rowShare(pipeline, node, hot)))
                .orElse(0.0);
        boolean matters = stakes.matter(excess(busy, explained, count), pipeline.rowsOf(hot), LEAST_SHARE)
                || stakes.matter(excess(busy, timeShare, count), 0, LEAST_SHARE);
        if (!matters || (origin.filter(UnevenLanes::routesByValue).isEmpty() && othersWantedWork(pipeline, hot))) {
            return Optional.empty();
        }
        NodeProfile node = origin.orElseGet(pipeline::busiestNode);
        String measured =
                "Lane " + hot.id().number() + " of " + count + " had " + Wording.percent(rowShare(pipeline, node, hot))
                        + " of the rows of " + node.label() + " and worked for " + Wording.time(hot.busy())
                        + ", where an even share is "
                        + Wording.time(pipeline.mean(LaneProfile::busy)) + ".";
        String advice = origin.isPresent()
                ? advice(node)
                : "Its rows cost more than the others'. Deal them out on demand below that node, so that a slow lane gets fewer.";
        return Optional.of(Finding.at(node, Finding.Kind.IMBALANCE, measured, advice));
    }

    private static Duration excess(Duration busy, double share, int lanes) {
        return Duration.ofNanos((long) ((share - 1.0 / lanes) * (double) busy.toNanos()));
    }

    /** Lanes that claim their own work get less of it when they wait longer for a worker, which is no imbalance. */
    private static boolean othersWantedWork(Pipeline pipeline, LaneProfile hot) {
        Duration others =
                pipeline.total(LaneProfile::runnable).minus(hot.runnable()).dividedBy(pipeline.lanes.size() - 1);
        return Wording.share(others, hot.runnable()) > MOST_RUNNABLE_OF_OTHERS;
    }

    private static boolean routesByValue(NodeProfile node) {
        return node.exchange().filter(ExchangeProfile::routesByValue).isPresent();
    }

    /** Twice an even share, or three quarters of the whole where there are only two lanes. */
    private static boolean isLopsided(double share, int lanes) {
        return share >= Math.min(0.75, 2.0 / lanes);
    }

    private static double rowShare(Pipeline pipeline, NodeProfile node, LaneProfile lane) {
        return (double) pipeline.rowsIn(node)[lane.id().number()] / (double) Math.max(1, node.rows());
    }

    private static String advice(NodeProfile origin) {
        if (routesByValue(origin)) {
            return "The routing gives that lane too much, as it does when one key value has most rows. Let the engine place the"
                    + " exchange, route by more columns, or split hot values among lanes.";
        }
        return origin.inputs().isEmpty()
                ? "Cut the source into more and smaller splits."
                : "Deal its rows out on demand before the work that follows.";
    }
}
