package dev.anabranch.execution;

import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.planner.PlanNode;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.source.Blocking;
import dev.anabranch.source.TableSource;
import dev.anabranch.stream.SpreadScanDefinition;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** What the sources of a query say about themselves. They are asked once, so that watching a query calls none of them. */
final class Sources {
    /** One node's answers. A node that is no scan has {@link #NONE}. */
    record Facts(Blocking blocking, OptionalLong rowCount) {
        static final Facts NONE = new Facts(Blocking.NEVER, OptionalLong.empty());
    }

    private Sources() {}

    /** Asks every source of a sub-plan. */
    static void ask(NodeRun node) {
        of(node).ifPresent(source -> node.source =
                new Facts(Objects.requireNonNull(source.blocking()), Objects.requireNonNull(source.rowCount())));
        for (NodeRun input : node.inputs) {
            ask(input);
        }
    }

    /** The source, if the node is a scan. */
    private static Optional<TableSource> of(NodeRun node) {
        OperatorDefinition definition = node.plan.node() instanceof PlanNode.Apply apply ? apply.definition() : null;
        if (definition instanceof SpreadScanDefinition spread) {
            return Optional.of(spread.scan().source());
        }
        return definition instanceof ScanDefinition scan ? Optional.of(scan.source()) : Optional.empty();
    }

    static boolean anyBlocksBelow(NodeRun node) {
        for (NodeRun input : node.inputs) {
            if (anyBlocksBelow(input)) {
                return true;
            }
        }
        return node.source.blocking() != Blocking.NEVER;
    }

    /** The rows of a sub-plan's sources; empty if one does not say, or if an operator makes rows of its own. */
    static OptionalLong rowsBelow(NodeRun node) {
        if (node.inputs.isEmpty() && node.holder == node) {
            return node.source.rowCount();
        }
        long sum = 0;
        for (NodeRun input : node.inputs) {
            OptionalLong rows = rowsBelow(input);
            if (rows.isEmpty()) {
                return rows;
            }
            sum += Math.min(Long.MAX_VALUE - sum, Math.max(0, rows.getAsLong()));
        }
        return OptionalLong.of(sum);
    }
}
