package dev.anabranch.execution;

import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How far one query has come, judged by the rows that its pipelines' first operators have given against those expected
 * of them. It reads the figures that lanes keep anyway. Thread-safe.
 */
final class Progress {
    /** Reading back what a sort, aggregate or window holds is taken to be this share of the work of filling it. */
    private static final double OUTPUT_SHARE = 0.25;

    /** Estimates can be wrong, and only a finished query is whole. */
    private static final double MOST_UNTIL_FINISHED = 0.99;

    private final NodeRun root;
    private final Set<NodeRun> finished = ConcurrentHashMap.newKeySet(0);
    private double highest;

    Progress(NodeRun root) {
        this.root = root;
    }

    void stageEnded(List<NodeRun> nodes) {
        finished.addAll(nodes);
    }

    synchronized OptionalDouble ofRunningQuery() {
        if (Sources.rowsBelow(root).isEmpty()) {
            return OptionalDouble.empty();
        }
        Work work = new Work();
        work.add(root);
        highest = Math.max(highest, work.expected == 0 ? 0 : Math.min(MOST_UNTIL_FINISHED, work.done / work.expected));
        return OptionalDouble.of(highest);
    }

    private final class Work {
        double expected;
        double done;

        /** Adds a sub-plan's work, and returns the rows of its sources. */
        double add(NodeRun node) {
            double sourceRows = 0;
            long inputRows = 0;
            boolean isHead = true;
            for (int i = 0; i < node.inputs.size(); i++) {
                sourceRows += add(node.inputs.get(i));
                inputRows += node.inputs.get(i).recorder.rows();
                isHead &= node.isBlocking(i);
            }
            if (node.inputs.isEmpty()) {
                sourceRows = (double) Sources.rowsBelow(node).orElse(0);
                count(node, sourceRows, (double) node.recorder.rows() / Math.max(1, sourceRows));
            } else if (isHead) {
                count(node, OUTPUT_SHARE * sourceRows, (double) node.recorder.rows() / (double) Math.max(1, inputRows));
            }
            return sourceRows;
        }

        private void count(NodeRun head, double weight, double fraction) {
            expected += weight;
            done += weight * (finished.contains(head) ? 1 : Math.min(1, fraction));
        }
    }
}
