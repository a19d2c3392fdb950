package dev.anabranch.planner;

import dev.anabranch.expression.ColumnRef;
import dev.anabranch.expression.Expression;
import dev.anabranch.join.JoinDefinition;
import dev.anabranch.join.JoinSpec;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.source.Bounds;
import dev.anabranch.source.TableSource;
import dev.anabranch.stream.FilterDefinition;
import java.util.List;
import java.util.Optional;

/** Keeps a join from storing right rows whose keys lie outside the bounds that the left's table states. */
final class KeyBounds {
    private static final long FEWEST_ROWS = 1 << 16;
    private static final double MOST_SHARE_KEPT = 0.75;

    private record Origin(TableSource source, String column) {}

    private KeyBounds() {}

    /** The node, with a filter on its right input if it is such a join and the right's table expects that to help. */
    static PlanNode narrow(PlanNode node) {
        if (!(node instanceof PlanNode.Apply apply
                && apply.definition() instanceof JoinDefinition join
                && node.inputs().size() == 2
                && join.spec().kind().ignoresUnmatchedRight())) {
            return node;
        }
        PlanNode left = node.inputs().get(0);
        PlanNode right = node.inputs().get(1);
        List<Expression> conditions = join.spec().keys().stream()
                .filter(key -> !key.isNullSafe())
                .flatMap(key -> condition(key, left, right).stream())
                .toList();
        return node.withInputs(List.of(left, FilterMoves.filtered(right, conditions)));
    }

    private static Optional<Expression> condition(JoinSpec.Key key, PlanNode left, PlanNode right) {
        return origin(right, key.right())
                .filter(stored -> stored.source.rowCount().orElse(0) >= FEWEST_ROWS)
                .flatMap(stored -> origin(left, key.left())
                        .flatMap(streamed -> streamed.source.bounds(streamed.column))
                        .filter(bounds -> stored.source
                                        .selectivity(within(stored.column, bounds))
                                        .orElse(1)
                                <= MOST_SHARE_KEPT))
                .map(bounds -> within(key.right(), bounds));
    }

    private static Expression within(String column, Bounds bounds) {
        return new ColumnRef(column).ge(bounds.least()).and(new ColumnRef(column).le(bounds.greatest()));
    }

    /** The table's column from which all values of a column come. */
    private static Optional<Origin> origin(PlanNode node, String column) {
        if (node instanceof PlanNode.Apply apply && apply.definition() instanceof ScanDefinition scan) {
            return Optional.of(new Origin(scan.source(), column));
        } else if (node instanceof PlanNode.Apply apply && apply.definition() instanceof FilterDefinition) {
            return origin(node.inputs().get(0), column);
        }
        for (int i = 0; i < node.inputs().size(); i++) {
            if (FilterMoves.sources(node, i).get(column) instanceof ColumnRef below) {
                return origin(node.inputs().get(i), below.name());
            }
        }
        return Optional.empty();
    }
}
