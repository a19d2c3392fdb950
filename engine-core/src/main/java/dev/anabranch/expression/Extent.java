package dev.anabranch.expression;

import dev.anabranch.error.Limits;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How deep and how large an expression is, kept as it is built so that one past the limits is refused at once. */
record Extent(int depth, int guards, long nodes) {
    private static final Set<Operation> GUARDS =
            Set.of(Operation.CASE, Operation.COALESCE, Operation.AND, Operation.OR);
    private static final Extent LEAF = new Extent(1, 0, 1);

    Extent {
        Limits.EXPRESSION_DEPTH.check(depth);
        Limits.GUARD_DEPTH.check(guards);
        Limits.EXPRESSION_NODES.check(nodes);
    }

    private static Extent of(Expression expression) {
        if (expression instanceof Call call) {
            return call.extent();
        } else if (expression instanceof Cast cast) {
            return cast.extent();
        }
        return expression instanceof HostCall call ? call.extent() : LEAF;
    }

    /** The extent of a node over these operands. A chain of ANDs or of ORs counts as one level. */
    static Extent above(List<Expression> operands, @Nullable Operation operation) {
        int depth = 1;
        int guards = 0;
        long nodes = 1;
        boolean isGuard = operation != null && GUARDS.contains(operation);
        for (Expression operand : operands) {
            Extent extent = of(operand);
            int added = Call.continuesChain(operation, operand) ? 0 : 1;
            depth = Math.max(depth, extent.depth + added);
            guards = Math.max(guards, extent.guards + (isGuard ? added : 0));
            nodes += extent.nodes;
        }
        return new Extent(depth, guards, nodes);
    }
}
