package dev.anabranch.calcite.planning;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Finds the sub-plans that are alike and worth computing once, and the columns that each node must give. One of each
 * set of such twins stands for the others, and gives the columns that any of them needs.
 */
final class Sharing {
    private final Estimates estimates;

    /** Twins have the same shape. Inputs are numbered before the nodes above them. */
    private final Map<List<Object>, Integer> shapeNumbers = new HashMap<>();

    private final Map<Node, Integer> shapes = new HashMap<>();
    private final Map<Node, ImmutableBitSet> needs = new HashMap<>();
    private final Map<Node, Node> standIns = new HashMap<>();
    private final NavigableMap<Integer, List<Node>> waiting = new TreeMap<>();

    Sharing(Node root, ImmutableBitSet wanted, Estimates estimates) {
        this.estimates = estimates;
        number(root);
        need(root, wanted);
        while (!waiting.isEmpty()) {
            settle(waiting.pollLastEntry().getValue());
        }
    }

    /** The twin whose rows a node uses, which may be itself. Their columns correspond by position. */
    Node standIn(Node node) {
        return standIns.getOrDefault(node, node);
    }

    ImmutableBitSet needs(Node node) {
        return Objects.requireNonNull(needs.get(node));
    }

    private int number(Node node) {
        List<Object> shape = new ArrayList<>();
        Map<Integer, Integer> positions = new HashMap<>();
        for (Node input : node.inputs()) {
            shape.add(number(input));
            input.columns().forEach(column -> positions.putIfAbsent(column, positions.size()));
        }
        node.columns().forEach(column -> positions.putIfAbsent(column, positions.size()));
        Op op = node.op();
        if (op instanceof Op.Source source) {
            shape.add(op.isRepeatable() ? source.rel().getRelDigest() : source.rel());
        } else {
            shape.add(isDeterministic(op) ? op.renamed(column -> Objects.requireNonNull(positions.get(column))) : node);
        }
        int number = shapeNumbers.computeIfAbsent(
                op instanceof Op.Once once ? List.of(once.identity()) : shape, _ -> shapeNumbers.size());
        shapes.put(node, number);
        return number;
    }

    /** Twins may break ties alike, but must not draw the same random numbers. */
    private static boolean isDeterministic(Op op) {
        return op instanceof Op.Compute compute
                ? compute.values().stream().allMatch(RexUtil::isDeterministic)
                : op.isRepeatable() || op instanceof Op.Group || op instanceof Op.Sort;
    }

    private void need(Node node, ImmutableBitSet columns) {
        needs.put(node, columns.intersect(node.columnSet()));
        waiting.computeIfAbsent(Objects.requireNonNull(shapes.get(node)), _ -> new ArrayList<>())
                .add(node);
    }

    private void settle(List<Node> twins) {
        Node first = twins.get(0);
        if (twins.size() == 1 || !(first.op() instanceof Op.Once || estimates.isCheaperToStore(first))) {
            twins.forEach(this::passOn);
            return;
        }
        ImmutableBitSet.Builder all = ImmutableBitSet.builder();
        for (Node twin : twins) {
            standIns.put(twin, first);
            needs(twin)
                    .forEach(
                            column -> all.set(first.columns().get(twin.columns().indexOf(column))));
        }
        needs.put(first, all.build());
        passOn(first);
    }

    private void passOn(Node node) {
        ImmutableBitSet read = needs(node).union(pruned(node).reads());
        node.inputs().forEach(input -> need(input, read));
    }

    /** A node's operator without the results that nothing needs. */
    Op pruned(Node node) {
        Op op = node.op();
        if (op instanceof Op.Compute compute) {
            List<Integer> kept = needed(node, compute.results());
            return new Op.Compute(pick(compute.results(), kept), pick(compute.values(), kept));
        } else if (op instanceof Op.Group group) {
            List<Integer> kept = needed(node, group.results());
            return kept.isEmpty() && group.keys().isEmpty()
                    ? op
                    : new Op.Group(group.keys(), group.sets(), pick(group.results(), kept), pick(group.calls(), kept));
        } else if (op instanceof Op.Combine combine && combine.kind() == SqlKind.UNION && combine.isAll()) {
            List<Integer> kept = needed(node, combine.results());
            List<List<Integer>> fields =
                    combine.fields().stream().map(each -> pick(each, kept)).toList();
            return kept.isEmpty() ? op : new Op.Combine(SqlKind.UNION, true, fields, pick(combine.results(), kept));
        }
        return op;
    }

    private List<Integer> needed(Node node, List<Integer> results) {
        return IntStream.range(0, results.size())
                .filter(i -> needs(node).get(results.get(i)))
                .boxed()
                .toList();
    }

    private static <T> List<T> pick(List<T> values, List<Integer> positions) {
        return positions.stream().map(values::get).toList();
    }
}
