package dev.anabranch.bench.differential;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** A random query over some tables. */
final class RandomPlans {
    private static final int MOST_COLUMNS = 8;
    private static final int MOST_ROWS_JOINED = 60;

    private final Dice dice;
    private final List<RandomTable> tables;
    private final RandomAnalytics analytics;
    private final RandomJoins joins;
    private int names;

    RandomPlans(Dice dice, List<RandomTable> tables) {
        this.dice = dice;
        this.tables = tables;
        analytics = new RandomAnalytics(dice, this::newName);
        joins = new RandomJoins(dice, this::newName);
    }

    Workload workload(String name) {
        Relation query = relation(dice.between(1, 4));
        List<SortKey> order = List.of();
        if (dice.oneIn(5)) {
            query = analytics.aggregate(query, true);
        } else if (dice.oneIn(2)) {
            order = query.someOrder(dice, dice.between(1, 4));
            query = query.then(query.plan().orderBy(order.toArray(SortKey[]::new)), "*", Relation.orderBy(order));
        }
        return new Workload(
                name,
                query.plan(),
                query.sql(),
                tables.stream().map(RandomTable::toMemoryTable).toList(),
                SortKey.columnsOf(order),
                false);
    }

    private String newName() {
        return "n" + names++;
    }

    private Relation relation(int depth) {
        if (depth == 0) {
            RandomTable table = dice.pick(tables);
            return renamed(
                    new Relation(Plan.scan(table), "FROM " + table.name(), table.size()),
                    table.schema().names());
        }
        Relation input = relation(depth - 1);
        if (input.schema().size() > MOST_COLUMNS) {
            input = renamed(input, dice.some(input.names(), MOST_COLUMNS / 2));
        }
        RandomScalars scalars = new RandomScalars(dice, input.schema());
        return switch (dice.below(13)) {
            case 0, 1 -> {
                RandomScalars.Scalar condition = scalars.condition();
                yield input.then(input.plan().filter(condition.expression()), "*", "WHERE " + condition.sql());
            }
            case 2, 3 -> {
                RandomScalars.Scalar value = scalars.of(dice.pick(RandomValues.TYPES), dice.between(1, 3));
                String name = newName();
                yield input.then(
                        input.plan().withColumn(name, value.expression()), "*, " + value.sql() + " AS " + name, "");
            }
            case 4, 5, 6 -> joins.join(small(input), small(other(input, depth)));
            case 7 -> analytics.aggregate(input, false);
            case 8, 9 -> analytics.window(input);
            case 10 -> setOperation(input, other(input, depth));
            case 11 -> limit(input, dice.below(30), dice.below(3));
            default -> {
                Relation few = renamed(input, dice.some(input.names(), dice.between(1, 3)));
                yield few.then(few.plan().distinct(), "DISTINCT *", "");
            }
        };
    }

    /** A second input, which may be the first again, as a shared sub-plan. */
    private Relation other(Relation first, int depth) {
        return dice.oneIn(4) ? renamed(first, first.names()) : relation(dice.below(depth));
    }

    private Relation small(Relation input) {
        return input.mostRows() > MOST_ROWS_JOINED ? limit(input, MOST_ROWS_JOINED, 0) : input;
    }

    private Relation renamed(Relation input, List<String> columns) {
        List<NamedExpression> picked = columns.stream()
                .map(name -> Expressions.col(name).as(newName()))
                .toList();
        return input.then(
                input.plan().select(picked.toArray(NamedExpression[]::new)),
                picked.stream()
                        .map(column -> column.expression() + " AS " + column.name())
                        .collect(Collectors.joining(", ")),
                "");
    }

    private Relation limit(Relation input, int count, int offset) {
        List<SortKey> order = input.someOrder(dice, input.schema().size());
        Plan plan = input.plan()
                .orderBy(order.toArray(SortKey[]::new))
                .offset(offset)
                .limit(count);
        return new Relation(
                plan,
                input.then(plan, "*", Relation.orderBy(order) + " LIMIT " + count + " OFFSET " + offset)
                        .sql(),
                count);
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
                left.from() + " " + chosen.getKey() + " " + right.from(),
                left.mostRows() + right.mostRows());
    }
}
