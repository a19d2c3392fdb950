package dev.anabranch.calcite.hybrid;

import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.interpreter.BindableConvention;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;

/**
 * Finds the trees that an adapter with a convention of its own, such as JDBC's, may run by itself. They stay Calcite's,
 * so that joins and aggregates still go to the remote system rather than its rows coming here.
 */
final class Adapters {
    private final IdentityHashMap<RelNode, Set<Convention>> conventions = new IdentityHashMap<>();

    boolean runsAllOf(RelNode tree) {
        Set<Convention> all = conventionsOf(tree);
        return all.size() == 1 && !all.contains(Convention.NONE) && !Trees.isCrossJoin(tree);
    }

    /** The tree with a {@link Foreign} leaf in place of each of those that is more than a scan. */
    RelNode hide(RelNode tree) {
        return runsAllOf(tree) && !(tree instanceof TableScan) && !Trees.isCorrelated(tree)
                ? new Foreign(tree)
                : Trees.withInputs(tree, this::hide);
    }

    /** Those of a tree's scans, with {@code NONE} for all that run in this process. */
    private Set<Convention> conventionsOf(RelNode node) {
        Set<Convention> all = conventions.get(node);
        if (all == null) {
            all = new HashSet<>();
            if (node instanceof TableScan) {
                Convention own = node.getConvention();
                boolean isLocal =
                        own == null || own instanceof EnumerableConvention || own instanceof BindableConvention;
                all.add(isLocal ? Convention.NONE : own);
            }
            for (RelNode input : Stream.concat(node.getInputs().stream(), Trees.subQueriesOf(node).stream())
                    .toList()) {
                all.addAll(conventionsOf(input));
            }
            conventions.put(node, all);
        }
        return all;
    }
}
