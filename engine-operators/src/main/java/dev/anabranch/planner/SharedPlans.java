package dev.anabranch.planner;

import dev.anabranch.error.Limits;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.share.ShareDefinition;
import dev.anabranch.sort.SortDefinition;
import dev.anabranch.stream.ProjectDefinition;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Cuts a plan into trees: the main one, and the sub-plans that are used more than once, each use of which becomes a
 * leaf. A bare scan is not shared, since reading it again is cheaper than storing it; nor is anything whose lanes the
 * host has arranged, since storing would lose that arrangement. There the cut moves down to their inputs.
 */
final class SharedPlans {
    private final IdentityHashMap<PlanNode, Integer> uses = new IdentityHashMap<>();
    private final IdentityHashMap<PlanNode, Boolean> arranged = new IdentityHashMap<>();
    private final IdentityHashMap<PlanNode, PlanNode> leaves = new IdentityHashMap<>();
    private final List<PlanNode> subPlans = new ArrayList<>();
    private final PlanNode main;
    private long nodeCount;

    SharedPlans(PlanNode root) {
        countUses(root);
        main = cut(root);
    }

    PlanNode main() {
        return main;
    }

    /** By their numbers. Each comes after those that it uses. */
    List<PlanNode> subPlans() {
        return subPlans;
    }

    private void countUses(PlanNode node) {
        Limits.PLAN_NODES.check(++nodeCount);
        if (uses.merge(node, 1, Integer::sum) == 1 || !canBeShared(node)) {
            for (PlanNode input : node.inputs()) {
                countUses(input);
            }
        }
    }

    private boolean canBeShared(PlanNode node) {
        if (node instanceof PlanNode.Apply apply) {
            OperatorDefinition definition = apply.definition();
            if (definition.hasSideEffects()) {
                return true;
            } else if (definition instanceof ScanDefinition
                    || (definition instanceof ProjectDefinition project && project.onlyPicksColumns())) {
                return false;
            }
        }
        return !hasArrangedLanes(node);
    }

    private boolean hasArrangedLanes(PlanNode node) {
        if (node instanceof PlanNode.Move move) {
            return move.exchange().lanes() != 1;
        }
        Boolean known = arranged.get(node);
        if (known != null) {
            return known;
        }
        PlanNode.Apply apply = (PlanNode.Apply) node;
        boolean found = apply.definition() instanceof SortDefinition;
        for (int i = 0; i < apply.inputs().size() && !found; i++) {
            Need need = apply.definition().need(i);
            found = !need.isBlocking()
                    && !need.distribution().isOneLane()
                    && hasArrangedLanes(apply.inputs().get(i));
        }
        arranged.put(node, found);
        return found;
    }

    private PlanNode cut(PlanNode node) {
        PlanNode leaf = leaves.get(node);
        if (leaf != null) {
            return leaf;
        }
        List<PlanNode> inputs = new ArrayList<>();
        for (PlanNode input : node.inputs()) {
            inputs.add(cut(input));
        }
        PlanNode tree = node.withInputs(inputs);
        if (uses.getOrDefault(node, 0) == 1 || !canBeShared(node)) {
            return tree;
        }
        leaf = PlanNode.Apply.of(new ShareDefinition(subPlans.size(), node.schema(), Layout.ANY), List.of());
        subPlans.add(tree);
        leaves.put(node, leaf);
        return leaf;
    }
}
