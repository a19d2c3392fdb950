package dev.anabranch.calcite.planning;

import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** An operator and its inputs. Immutable, and equal only to itself. Each column is made at one place in a tree. */
final class Node {
    private final Op op;
    private final List<Node> inputs;
    private final List<Integer> columns;
    private final ImmutableBitSet columnSet;
    private @Nullable ImmutableBitSet outerColumns;

    Node(Op op, List<Node> inputs) {
        this.op = op;
        this.inputs = inputs;
        columns = op.columns(inputs);
        columnSet = ImmutableBitSet.of(columns);
    }

    Op op() {
        return op;
    }

    List<Node> inputs() {
        return inputs;
    }

    /** The only input, or a join's left. */
    Node input() {
        return inputs.get(0);
    }

    Node right() {
        return inputs.get(1);
    }

    List<Integer> columns() {
        return columns;
    }

    ImmutableBitSet columnSet() {
        return columnSet;
    }

    boolean has(int column) {
        return columnSet.get(column);
    }

    /** Whether it has every column that an expression reads. */
    boolean covers(RexNode expression) {
        return columnSet.contains(Rexes.columnsOf(expression));
    }

    /** The columns of enclosing queries that are read in this tree. */
    ImmutableBitSet outerColumns() {
        if (outerColumns == null) {
            ImmutableBitSet outer = op.reads();
            for (Node input : inputs) {
                outer = outer.except(input.columnSet);
            }
            for (Node input : inputs) {
                outer = outer.union(input.outerColumns());
            }
            outerColumns = outer;
        }
        return outerColumns;
    }

    /** Whether computing it twice is sure to give the same rows. */
    boolean isRepeatable() {
        return op instanceof Op.Once || (op.isRepeatable() && inputs.stream().allMatch(Node::isRepeatable));
    }

    Node withInputs(UnaryOperator<Node> change) {
        List<Node> changed = new ArrayList<>();
        for (Node input : inputs) {
            changed.add(change.apply(input));
        }
        return changed.equals(inputs) ? this : new Node(op, changed);
    }

    Node apply(Op above) {
        return new Node(above, List.of(this));
    }

    Node filter(Collection<RexNode> conditions) {
        return conditions.isEmpty() ? this : apply(new Op.Filter(List.copyOf(conditions)));
    }

    Node compute(Map<Integer, RexNode> values) {
        return values.isEmpty()
                ? this
                : apply(new Op.Compute(List.copyOf(values.keySet()), List.copyOf(values.values())));
    }

    Node join(Op.Join join, Node right) {
        return new Node(join, List.of(this, right));
    }

    Node join(Kind kind, Node right, Collection<RexNode> conditions) {
        return join(new Op.Join(kind, List.copyOf(conditions), List.of(), List.of()), right);
    }
}
