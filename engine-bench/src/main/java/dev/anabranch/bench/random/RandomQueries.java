package dev.anabranch.bench.random;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** Draws a query over some tables, step by step. */
final class RandomQueries {
    private static final int MOST_COLUMNS = 8;
    private static final int TRIES_PER_STEP = 5;

    private final Draft draft;
    private final Dice dice;
    private final List<RandomTable> tables;
    private final RandomAnalytics analytics;
    private final RandomJoins joins;
    private final int mostRows;

    RandomQueries(Draft draft, List<RandomTable> tables) {
        this.draft = draft;
        this.tables = tables;
        dice = draft.dice();
        analytics = new RandomAnalytics(draft);
        joins = new RandomJoins(draft);
        mostRows = 1_000 + 2 * tables.stream().mapToInt(RandomTable::size).max().orElse(0);
    }

    RandomQuery query(boolean mayBeInexact) {
        while (true) {
            RandomQuery query = drawQuery(mayBeInexact);
            try {
                query.plan().explain();
                return query;
            } catch (QueryException e) {
                rethrowUnlessBadLuck(e);
            }
        }
    }

    /** A drawn value may overflow, and a drawn exchange may not suit the operator above it. */
    private static void rethrowUnlessBadLuck(QueryException e) {
        if (e.category() != ErrorCategory.OVERFLOW
                && !String.valueOf(e.getMessage()).endsWith("remove that exchange")) {
            throw e;
        }
    }

    private RandomQuery drawQuery(boolean mayBeInexact) {
        Relation query = relation(dice.between(1, 4));
        List<SortKey> order = List.of();
        if (dice.oneIn(5)) {
            query = analytics.aggregate(query, mayBeInexact);
        } else if (dice.oneIn(2)) {
            order = query.someOrder(dice, dice.between(1, 4));
            query = query.then(query.plan().orderBy(order.toArray(SortKey[]::new)), "*", Relation.orderBy(order));
        }
        return new RandomQuery(query.plan(), draft.parametersOf(query.plan()), query.sql(), SortKey.columnsOf(order));
    }

    /** The offset keeps filters out of DuckDB's scan, which drops NULLs that a condition such as {@code nullif} accepts. */
    private Relation scan(RandomTable table) {
        TableSource source = new WatchedSource(dice.oneIn(4) ? table.copy() : table, draft.hazards());
        return renamed(
                new Relation(Plan.scan(source), "FROM " + table.name() + " OFFSET 0"),
                table.schema().names());
    }

    /** A step that leaves too many rows is drawn again, and so, mostly, is one that leaves none. */
    private Relation relation(int depth) {
        if (depth == 0) {
            RandomTable table = dice.pick(tables);
            return table.size() > 0 || dice.oneIn(4) ? scan(table) : relation(0);
        }
        Relation input = relation(depth - 1);
        if (input.schema().size() > MOST_COLUMNS) {
            input = renamed(input, dice.some(input.names(), MOST_COLUMNS / 2));
        }
        for (int tries = 0; tries < TRIES_PER_STEP; tries++) {
            try {
                Relation next = step(input, depth);
                long rows = draft.count(next.plan());
                if (rows <= mostRows && (rows > 0 || dice.oneIn(4))) {
                    return next;
                }
            } catch (QueryException e) {
                rethrowUnlessBadLuck(e);
            }
        }
        return input;
    }

    private Relation step(Relation input, int depth) {
        RandomScalars scalars = new RandomScalars(draft, input.schema());
        return switch (dice.below(19)) {
            case 0, 1 -> {
                RandomScalars.Scalar condition = scalars.condition();
                yield input.then(input.plan().filter(condition.expression()), "*", "WHERE " + condition.sql());
            }
            case 2, 3, 4 -> {
                RandomScalars.Scalar value = scalars.of(dice.pick(RandomValues.TYPES), dice.between(1, 3));
                String name = draft.newName();
                yield input.then(
                        input.plan().withColumn(name, value.expression()), "*, " + value.sql() + " AS " + name, "");
            }
            case 5, 6, 7, 8, 9 -> joins.join(input, other(input, depth));
            case 10 -> {
                RandomTable table = dice.pick(tables);
                yield joins.lookUp(input, scan(table), table);
            }
            case 11 -> analytics.aggregate(input, false);
            case 12, 13 -> analytics.window(input);
            case 14 -> analytics.numbering(input);
            case 15 -> setOperation(input, other(input, depth));
            case 16 -> input.limit(dice, dice.upTo(mostRows) - 1, dice.below(3));
            case 17 -> new Relation(input.plan().exchange(exchange(input)), input.sql());
            default -> {
                Relation few = renamed(input, dice.some(input.names(), dice.between(1, 3)));
                yield few.then(few.plan().distinct(), "DISTINCT *", "");
            }
        };
    }

    private Exchange exchange(Relation input) {
        int lanes = Exchange.ANY_LANES;
        return switch (dice.below(4)) {
            case 0 -> Exchange.gather();
            case 1 -> Exchange.roundRobin(lanes);
            case 2 -> Exchange.range(lanes, input.someOrder(dice, 2).toArray(SortKey[]::new));
            default -> Exchange.hash(lanes, dice.pick(input.names()));
        };
    }

    /** A second input, which may be the first again, as a shared sub-plan. */
    private Relation other(Relation first, int depth) {
        return dice.oneIn(4) ? renamed(first, first.names()) : relation(dice.below(depth));
    }

    private Relation renamed(Relation input, List<String> columns) {
        List<NamedExpression> picked = columns.stream()
                .map(name -> Expressions.col(name).as(draft.newName()))
                .toList();
        return input.then(
                input.plan().select(picked.toArray(NamedExpression[]::new)),
                picked.stream()
                        .map(column -> column.expression() + " AS " + column.name())
                        .collect(Collectors.joining(", ")),
                "");
    }

    private Relation setOperation(Relation first, Relation second) {
        List<List<String>> pairs =
                dice.some(RandomJoins.comparablePairs(first, second, Type::equals), dice.between(1, 2));
        if (pairs.isEmpty()) {
            return first;
        }
        Relation left = renamed(first, pairs.stream().map(pair -> pair.get(0)).toList());
        Relation right = renamed(second, pairs.stream().map(pair -> pair.get(1)).toList());
        Map<String, BinaryOperator<Plan>> operations = new TreeMap<>(Map.of(
                "UNION ALL",
                Plan::unionAll,
                "UNION",
                Plan::union,
                "INTERSECT",
                Plan::intersect,
                "INTERSECT ALL",
                Plan::intersectAll,
                "EXCEPT",
                Plan::except,
                "EXCEPT ALL",
                Plan::exceptAll));
        Map.Entry<String, BinaryOperator<Plan>> chosen = dice.pick(List.copyOf(operations.entrySet()));
        return new Relation(
                chosen.getValue().apply(left.plan(), right.plan()),
                left.from() + " " + chosen.getKey() + " " + right.from());
    }
}
