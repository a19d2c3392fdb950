package dev.anabranch.calcite.planning;

import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/**
 * How many rows nodes give. Conditions are taken to be independent, except those on one table, which its source judges
 * together, and keys between the same two tables. Where values are not counted, a join is taken to follow a foreign key
 * to the smaller table. Sources are asked only when a choice depends on them.
 */
final class Estimates {
    private static final double MOST_ROWS = 1e30;
    private static final double SHARE_OF_EQUAL = 0.1;
    private static final double SHARE_OF_OTHER = 0.3;
    private static final double LEAST_SHARE_UNMATCHED = 0.2;
    private static final double ROWS_PER_UNCOUNTED_GROUP = 10;

    /** Below this a source's sample says little more than "rare". */
    private static final double LEAST_SAMPLED_SHARE = 0.0003;

    /** What storing a row and reading it back costs, and what a join or aggregate does, in scanned rows. */
    private static final double ROW_COST = 8;

    private final TableStatistics tables;
    private final Map<Node, Double> rows = new HashMap<>();
    private final Map<Origin.Place, List<Origin>> origins = new HashMap<>();

    Estimates(TableStatistics tables) {
        this.tables = tables;
    }

    /** At least 1. */
    double rows(Node node) {
        Double known = rows.get(node);
        if (known == null) {
            known = Math.clamp(estimate(node), 1, MOST_ROWS);
            rows.put(node, known);
        }
        return known;
    }

    /** Records that a rewritten node gives the rows of the original, lest a redundant condition count twice. */
    Node standsFor(Node rewritten, Node original) {
        if (!rewritten.equals(original)) {
            rows.put(rewritten, rows(original));
        }
        return rewritten;
    }

    /** Whether to store a node's rows and read them back is less work than to compute them again. */
    boolean isCheaperToStore(Node node) {
        return rows(node) * ROW_COST < work(node);
    }

    private double work(Node node) {
        double perRow = node.op() instanceof Op.Filter
                        || (node.op() instanceof Op.Compute && node.op().isRepeatable())
                ? 1
                : ROW_COST;
        return node.inputs().stream()
                .mapToDouble(input -> work(input) + perRow * rows(input))
                .sum();
    }

    private double estimate(Node node) {
        Op op = node.op();
        return switch (op) {
            case Op.Source source -> TableStatistics.rows(source);
            case Op.Filter filter -> rows(node.input()) * share(node.input(), filter.conditions());
            case Op.Join join -> joined(node, join);
            case Op.Group group ->
                group.sets().stream()
                        .mapToDouble(keys -> groups(node.input(), keys))
                        .sum();
            case Op.Sort sort
            when sort.fetch() instanceof RexLiteral fetch ->
                Math.min(rows(node.input()), RexLiteral.numberValue(fetch).doubleValue());
            case Op.Combine combine
            when combine.kind() == SqlKind.UNION ->
                node.inputs().stream().mapToDouble(this::rows).sum();
            default -> rows(node.input());
        };
    }

    private double groups(Node input, List<Integer> keys) {
        double groups = 1;
        for (int key : keys) {
            Origin origin = fewest(input, key);
            groups = Math.min(
                    rows(input),
                    groups * Math.max(1, origin.distinct() / (origin.isCounted() ? 1 : ROWS_PER_UNCOUNTED_GROUP)));
        }
        return groups;
    }

    private double joined(Node node, Op.Join join) {
        Node left = node.input();
        Node right = node.right();
        List<Link> links = new ArrayList<>();
        double residual = 1;
        for (RexNode condition : join.expressions()) {
            Optional<Equality> key = Equality.between(condition, left, right);
            key.ifPresent(each -> links.add(new Link(origins(left, each.left()), origins(right, each.right()))));
            residual *= key.isPresent() ? 1 : guess(null, condition);
        }
        double pairs = rows(left) * rows(right) * residual / keyValues(links);
        double matched = Math.min(1, pairs / rows(left));
        for (Link link : links) {
            matched = Math.min(matched, fewest(link.right).distinct() / link.values());
        }
        return switch (join.kind()) {
            case INNER -> pairs;
            case LEFT -> Math.max(pairs, rows(left));
            case FULL -> Math.max(pairs, Math.max(rows(left), rows(right)));
            case SEMI -> rows(left) * matched;
            case ANTI, NOT_IN -> rows(left) * Math.max(LEAST_SHARE_UNMATCHED, 1 - matched);
            default -> rows(left);
        };
    }

    /** The origins of the two sides of a key. */
    private record Link(List<Origin> left, List<Origin> right) {
        /** One pair of rows in so many has equal keys. */
        double values() {
            Origin a = Collections.min(left, Comparator.comparingDouble(Origin::domain));
            Origin b = Collections.min(right, Comparator.comparingDouble(Origin::domain));
            if (a.isCounted() != b.isCounted()) {
                return (a.isCounted() ? a : b).domain();
            }
            return a.isCounted() ? Math.max(a.domain(), b.domain()) : Math.min(a.domain(), b.domain());
        }

        /** The rows of the smaller table, if both keys link the same two; a compound key has no more values. */
        double compoundLimit(Link other) {
            double limit = Math.min(commonRows(left, other.left), commonRows(right, other.right));
            return limit == 0 ? MOST_ROWS : limit;
        }

        private static double commonRows(List<Origin> these, List<Origin> those) {
            return these.stream()
                    .filter(origin ->
                            those.stream().anyMatch(other -> other.base().equals(origin.base())))
                    .mapToDouble(Origin::baseRows)
                    .min()
                    .orElse(0);
        }
    }

    private static double keyValues(List<Link> links) {
        List<Link> widestFirst = links.stream()
                .sorted(Comparator.comparingDouble(Link::values).reversed())
                .toList();
        double[] values = new double[links.size()];
        double product = 1;
        for (int i = 0; i < values.length; i++) {
            Link link = widestFirst.get(i);
            values[i] = link.values();
            double before = 1;
            for (int j = 0; j < i; j++) {
                double limit = link.compoundLimit(widestFirst.get(j));
                if (limit < MOST_ROWS) {
                    before *= values[j];
                    values[i] = Math.min(values[i], Math.max(1, limit / before));
                }
            }
            product *= values[i];
        }
        return product;
    }

    /** The share of a node's rows that meet some conditions. */
    private double share(Node input, List<RexNode> conditions) {
        OptionalDouble sampled = OptionalDouble.empty();
        if (input.op() instanceof Op.Source source) {
            RexNode all = RexUtil.composeConjunction(source.rel().getCluster().getRexBuilder(), conditions);
            sampled = tables.selectivity(source, all);
        }
        if (sampled.isPresent() && sampled.getAsDouble() > LEAST_SAMPLED_SHARE) {
            return sampled.getAsDouble();
        }
        double product = conditions.size() == 1
                ? guess(input, conditions.get(0))
                : conditions.stream()
                        .mapToDouble(each -> share(input, List.of(each)))
                        .reduce(1, (a, b) -> a * b);
        return Math.min(product, sampled.orElse(1));
    }

    private double guess(@Nullable Node input, RexNode condition) {
        if (!(condition instanceof RexCall call)) {
            return condition.isAlwaysFalse() ? 0 : SHARE_OF_OTHER;
        }
        List<RexNode> operands = call.operands;
        return switch (call.getKind()) {
            case AND ->
                operands.stream().mapToDouble(each -> guess(input, each)).reduce(1, (a, b) -> a * b);
            case OR ->
                1
                        - operands.stream()
                                .mapToDouble(each -> 1 - guess(input, each))
                                .reduce(1, (a, b) -> a * b);
            case NOT -> 1 - guess(input, operands.get(0));
            case IS_TRUE, IS_NOT_FALSE -> guess(input, operands.get(0));
            case EQUALS, IS_NOT_DISTINCT_FROM -> shareOfOneValue(input, call);
            case IS_NULL, LIKE -> SHARE_OF_EQUAL;
            case NOT_EQUALS, IS_DISTINCT_FROM, IS_NOT_NULL -> 1 - SHARE_OF_EQUAL;
            case SEARCH -> {
                Sarg<?> values = Objects.requireNonNull(((RexLiteral) operands.get(1)).getValueAs(Sarg.class));
                yield values.isPoints()
                        ? Math.min(1, values.pointCount * shareOfOneValue(input, call))
                        : 1 - SHARE_OF_EQUAL;
            }
            default -> SHARE_OF_OTHER;
        };
    }

    private double shareOfOneValue(@Nullable Node input, RexNode comparison) {
        if (input == null) {
            return SHARE_OF_EQUAL;
        }
        return Rexes.columnsOf(comparison).asList().stream()
                .map(column -> fewest(input, column))
                .mapToDouble(origin -> origin.isCounted() ? 1 / origin.distinct() : SHARE_OF_EQUAL)
                .min()
                .orElse(SHARE_OF_EQUAL);
    }

    /** The origin that leaves a column the fewest values. */
    Origin fewest(Node node, int column) {
        return fewest(origins(node, column));
    }

    /** The place that is least work to compute, of those that have all values of a column and few others. */
    Origin.Place supplier(Node node, int column) {
        double fewest = fewest(node, column).distinct();
        return origins(node, column).stream()
                .filter(origin -> origin.distinct() * Origin.NARROWER <= fewest)
                .map(Origin::supplier)
                .min(Comparator.comparingDouble(place -> work(place.node())))
                .orElseThrow();
    }

    private static Origin fewest(List<Origin> origins) {
        return Collections.min(origins, Comparator.comparingDouble(Origin::distinct));
    }

    /** A value that is computed from one column is taken to have as many values as that. */
    private List<Origin> origins(Node node, RexNode value) {
        ImmutableBitSet read = Rexes.columnsOf(value);
        return read.cardinality() == 1 && node.columnSet().contains(read)
                ? origins(node, read.nth(0))
                : List.of(Origin.at(new Origin.Place(node, -1), rows(node), OptionalDouble.empty()));
    }

    private List<Origin> origins(Node node, int column) {
        Origin.Place place = new Origin.Place(node, column);
        List<Origin> known = origins.get(place);
        if (known == null) {
            known = trace(place).stream()
                    .map(origin -> origin.thinned(place, rows(node)))
                    .toList();
            origins.put(place, known);
        }
        return known;
    }

    private List<Origin> trace(Origin.Place place) {
        Node node = place.node();
        int column = place.column();
        Op op = node.op();
        Node input = node.inputs().stream()
                .filter(each -> each.has(column))
                .findFirst()
                .orElse(null);
        if (input == null) {
            return List.of(Origin.at(place, rows(node), domainOfNew(node, column)));
        }
        List<Origin> found = new ArrayList<>(origins(input, column));
        if (op instanceof Op.Filter filter) {
            List<RexNode> own = filter.conditions().stream()
                    .filter(each -> Rexes.columnsOf(each).equals(ImmutableBitSet.of(column)))
                    .toList();
            if (!own.isEmpty()) {
                double share = share(input, own);
                found.replaceAll(origin -> origin.restricted(place, share));
            }
        } else if (op instanceof Op.Group) {
            found.replaceAll(origin -> origin.grouped(place, rows(node)));
        } else if (op instanceof Op.Join join && (join.kind() == Kind.INNER || join.kind() == Kind.SEMI)) {
            Node other = input.equals(node.input()) ? node.right() : node.input();
            Equality.among(join.conditions(), input, other).stream()
                    .filter(key -> key.linksColumns() && key.leftColumn() == column)
                    .findFirst()
                    .ifPresent(key -> found.addAll(origins(other, key.rightColumn())));
        }
        return List.copyOf(found);
    }

    private OptionalDouble domainOfNew(Node node, int column) {
        if (node.op() instanceof Op.Source source) {
            return TableStatistics.distinctCount(source, column);
        } else if (node.op() instanceof Op.Compute compute && !compute.hasWindow()) {
            RexNode value = compute.values().get(compute.results().indexOf(column));
            return OptionalDouble.of(groups(node.input(), Rexes.columnsOf(value).asList()));
        }
        return OptionalDouble.empty();
    }
}
