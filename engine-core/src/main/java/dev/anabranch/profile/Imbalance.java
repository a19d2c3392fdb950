package dev.anabranch.profile;

import java.time.Duration;
import java.util.Optional;

/** Finds a pipeline in which one lane worked on while the others had nothing to do. */
final class Imbalance {
    private static final double LEAST_SHARE = 0.2;

    /** Lanes that claim their own work get less of it when they wait longer for a worker, which is no imbalance. */
    private static final double MOST_RUNNABLE_OF_OTHERS = 0.7;

    private Imbalance() {}

    static Optional<Finding> in(Pipeline pipeline, Stakes stakes) {
        int count = pipeline.lanes.size();
        LaneProfile hot = pipeline.busiestLane();
        Duration others =
                pipeline.total(LaneProfile::runnable).minus(hot.runnable()).dividedBy(count - 1);
        if (!isLopsided(Wording.share(hot.busy(), pipeline.total(LaneProfile::busy)), count)
                || Wording.share(others, hot.runnable()) > MOST_RUNNABLE_OF_OTHERS) {
            return Optional.empty();
        }
        Optional<NodeProfile> origin = pipeline.nodes.stream()
                .filter(node -> isLopsided(rowShare(pipeline, node, hot), count))
                .findFirst();
        Duration excess = hot.busy().minus(pipeline.mean(LaneProfile::busy));
        if (!stakes.matter(excess, origin.isPresent() ? pipeline.rowsOf(hot) : 0, LEAST_SHARE)) {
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

    /** Twice an even share, or three quarters of the whole where there are only two lanes. */
    private static boolean isLopsided(double share, int lanes) {
        return share >= Math.min(0.75, 2.0 / lanes);
    }

    private static double rowShare(Pipeline pipeline, NodeProfile node, LaneProfile lane) {
        return (double) pipeline.rowsIn(node)[lane.id().number()] / (double) Math.max(1, node.rows());
    }

    private static String advice(NodeProfile origin) {
        if (origin.exchange().isPresent()) {
            return "The routing gives that lane too much, as it does when one key value has most rows. Let the engine place the"
                    + " exchange, route by more columns, or split hot values among lanes.";
        }
        return origin.inputs().isEmpty()
                ? "Cut the source into more and smaller splits."
                : "Deal its rows out on demand before the work that follows.";
    }
}
