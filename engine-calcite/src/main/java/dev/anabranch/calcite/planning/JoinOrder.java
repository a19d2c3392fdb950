package dev.anabranch.calcite.planning;

import dev.anabranch.calcite.planning.JoinParts.Part;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Orders joins. The cheapest of all trees is found for a few parts; more than that are first joined greedily, fewest
 * rows first, so that the number of joins tried grows only with the square of the tables. Parts that no condition links
 * are crossed only when nothing else is left.
 */
final class JoinOrder {
    private static final int MOST_PARTS_SEARCHED = 8;

    /** Of a join so wide that the greedy choices decide its cost anyway. */
    private static final int PARTS_SEARCHED_OF_MANY = 5;

    private final Columns columns;
    private final Estimates estimates;
    private final EarlyGrouping earlyGrouping;

    JoinOrder(Columns columns, Estimates estimates) {
        this.columns = columns;
        this.estimates = estimates;
        earlyGrouping = new EarlyGrouping(estimates);
    }

    Node apply(Node original) {
        Node node = earlyGrouping.apply(original);
        if (node.op() instanceof Op.Compute || !JoinGraph.isOpen(node)) {
            return node.withInputs(this::apply);
        }
        JoinGraph graph = new JoinGraph(node);
        List<JoinGraph.Member> members = graph.members().stream()
                .map(member -> new JoinGraph.Member(apply(member.node()), member.attachment()))
                .toList();
        JoinParts parts = new JoinParts(columns, estimates, members, graph.conditions());
        List<Part> few = joinGreedily(
                parts, members.size() > 2 * MOST_PARTS_SEARCHED ? PARTS_SEARCHED_OF_MANY : MOST_PARTS_SEARCHED);
        return cheapest(parts, few).node().compute(graph.computed());
    }

    /** Joins parts until only so many are left. */
    private List<Part> joinGreedily(JoinParts parts, int wanted) {
        record Candidate(Part a, Part b, Part joined, double rows) {}
        PriorityQueue<Candidate> candidates = new PriorityQueue<>(
                Comparator.comparingDouble(Candidate::rows).thenComparingDouble(each -> each.joined.cost()));
        if (parts.leaves().size() <= wanted) {
            return parts.leaves();
        }
        List<Part> left = new ArrayList<>();
        Consumer<Part> add = part -> {
            for (Part other : left) {
                Part joined = parts.join(other, part, false);
                if (joined != null) {
                    candidates.add(new Candidate(other, part, joined, estimates.rows(joined.node())));
                }
            }
            left.add(part);
        };
        parts.leaves().forEach(add);
        while (left.size() > wanted) {
            Candidate best = candidates.peek();
            if (best == null) {
                List<Part> smallest = left.stream()
                        .filter(part -> part.attachment() == null)
                        .sorted(Comparator.comparingDouble(part -> estimates.rows(part.node())))
                        .toList();
                Part crossed = Objects.requireNonNull(parts.join(smallest.get(0), smallest.get(1), true));
                best = new Candidate(smallest.get(0), smallest.get(1), crossed, 0);
            }
            List<Part> used = List.of(best.a, best.b);
            left.removeAll(used);
            candidates.removeIf(each -> used.contains(each.a) || used.contains(each.b));
            add.accept(best.joined);
        }
        return left;
    }

    /** Finds the cheapest join of each subset of the parts from those of its halves. */
    private static Part cheapest(JoinParts parts, List<Part> few) {
        @Nullable Part[] best = new Part[1 << few.size()];
        for (int i = 0; i < few.size(); i++) {
            best[1 << i] = few.get(i);
        }
        int all = best.length - 1;
        for (boolean mayCross : List.of(false, true)) {
            for (int set = 1; best[all] == null && set <= all; set++) {
                if (best[set] == null) {
                    best[set] = cheapestOfHalves(parts, best, set, mayCross);
                }
            }
        }
        return Objects.requireNonNull(best[all]);
    }

    private static @Nullable Part cheapestOfHalves(JoinParts parts, @Nullable Part[] best, int set, boolean mayCross) {
        Part cheapest = null;
        for (int half = (set - 1) & set; half > (set ^ half); half = (half - 1) & set) {
            Part a = best[set ^ half];
            Part b = best[half];
            if (a != null && b != null && (cheapest == null || a.cost() + b.cost() < cheapest.cost())) {
                Part joined = parts.join(a, b, mayCross);
                if (joined != null && (cheapest == null || joined.cost() < cheapest.cost())) {
                    cheapest = joined;
                }
            }
        }
        return cheapest;
    }
}
