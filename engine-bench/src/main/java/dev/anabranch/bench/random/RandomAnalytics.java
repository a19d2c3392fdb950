package dev.anabranch.bench.random;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.floor;
import static dev.anabranch.function.Aggregates.*;
import static dev.anabranch.function.WindowFunctions.*;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.expression.Expression;
import dev.anabranch.function.Aggregate;
import dev.anabranch.function.Aggregates;
import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFrame;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.type.Column;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;

/** Random aggregates and windows. */
final class RandomAnalytics {
    private record Call(Aggregate aggregate, String sql) {}

    private record Windowed(WindowFunction function, String sql) {}

    private final Draft draft;
    private final Dice dice;

    RandomAnalytics(Draft draft) {
        this.draft = draft;
        dice = draft.dice();
    }

    /** Only the last operator may be {@code inexact}, since nothing else can compare results that are rounded differently. */
    Relation aggregate(Relation input, boolean inexact) {
        List<String> keys = dice.some(input.names(), dice.below(3));
        List<String> columns = new ArrayList<>(keys);
        String grouping = String.join(", ", keys);
        Plan.Grouping groups = input.plan().groupBy(keys.toArray(String[]::new));
        if (!keys.isEmpty() && dice.oneIn(4)) {
            String id = draft.newName();
            columns.add("CAST(grouping(" + grouping + ") AS BIGINT) AS " + id);
            boolean isCube = dice.oneIn(2);
            String[] names = keys.toArray(String[]::new);
            groups = (isCube ? input.plan().cube(names) : input.plan().rollup(names)).withGroupingId(id);
            grouping = (isCube ? "CUBE (" : "ROLLUP (") + grouping + ")";
        }
        List<Aggregate> aggregates = new ArrayList<>();
        for (int i = dice.between(1, 3); i > 0; i--) {
            Call call = call(input, inexact, true);
            aggregates.add(call.aggregate.as(draft.newName()));
            columns.add(named(call.sql, groups.aggregate(aggregates.toArray(Aggregate[]::new)), inexact));
        }
        return input.then(
                groups.aggregate(aggregates.toArray(Aggregate[]::new)),
                String.join(", ", columns),
                keys.isEmpty() ? "" : "GROUP BY " + grouping);
    }

    /** SQL for a plan's last column. */
    private static String named(String sql, Plan plan, boolean inexact) {
        Column last = plan.schema().column(plan.schema().size() - 1);
        return (inexact ? sql : "CAST(" + sql + " AS " + last.type() + ")") + " AS " + last.name();
    }

    private Call call(Relation input, boolean inexact, boolean grouped) {
        RandomScalars scalars = new RandomScalars(draft, input.schema());
        RandomScalars.Scalar value = scalars.any();
        Type type = scalars.typeOf(value);
        Map<String, Function<Expression, Aggregate>> functions =
                new TreeMap<>(Map.of("count", Aggregates::count, "min", Aggregates::min, "max", Aggregates::max));
        if (type.isNumeric()) {
            functions.put("sum", Aggregates::sum);
        }
        if (type.isInteger() && grouped) {
            HostFunctions.AGGREGATES.forEach(
                    function -> functions.put(function.name(), each -> Aggregates.call(function, each)));
        }
        if (type.equals(Type.INT) && inexact) {
            functions.putAll(Map.of(
                    "avg", Aggregates::avg, "var_samp", Aggregates::varSamp, "stddev_pop", Aggregates::stddevPop));
        } else if (type.equals(Type.BOOLEAN) && grouped) {
            functions.putAll(Map.of("bool_and", Aggregates::boolAnd, "bool_or", Aggregates::boolOr));
        }
        String name = dice.pick(List.copyOf(functions.keySet()));
        Aggregate aggregate = Objects.requireNonNull(functions.get(name)).apply(value.expression());
        Call call = grouped && dice.oneIn(4)
                ? new Call(aggregate.distinct(), name + "(DISTINCT " + value.sql() + ")")
                : dice.oneIn(6) ? new Call(count(), "count(*)") : new Call(aggregate, name + "(" + value.sql() + ")");
        RandomScalars.Scalar filter = scalars.condition();
        return dice.oneIn(4)
                ? new Call(call.aggregate.filter(filter.expression()), call.sql + " FILTER (" + filter.sql() + ")")
                : call;
    }

    /** Functions that tell peers apart get an order of all columns, in which peers are identical. */
    Relation window(Relation input) {
        List<String> partition = dice.some(input.names(), dice.below(3));
        boolean total = dice.oneIn(2);
        List<SortKey> order = input.someOrder(dice, total ? input.schema().size() : dice.between(1, 2));
        String over = (partition.isEmpty() ? "" : "PARTITION BY " + String.join(", ", partition)) + " "
                + Relation.orderBy(order);
        Window window = Window.partitionBy(partition.toArray(String[]::new)).orderBy(order.toArray(SortKey[]::new));
        List<WindowFunction> functions = new ArrayList<>();
        StringBuilder columns = new StringBuilder("*");
        Plan plan = input.plan();
        // Identical rows may be told apart in one way by one function and in another by the next.
        for (int i = total ? 1 : dice.between(1, 2); i > 0; i--) {
            Windowed made = total ? byRow(input) : byPeers(input, order);
            functions.add(made.function.as(draft.newName()));
            plan = input.plan().window(window, functions.toArray(WindowFunction[]::new));
            columns.append(", ").append(named(made.sql.replace("WINDOW", over), plan, false));
        }
        return withExactFractions(input.then(plan, columns.toString(), ""), input);
    }

    /** Cuts added doubles to 20 binary places, so that sums of them do not depend on the order of addition. */
    private static Relation withExactFractions(Relation windowed, Relation input) {
        Relation result = windowed;
        for (Column column : windowed.schema().columns()) {
            String name = column.name();
            if (column.type().isDouble() && !input.schema().contains(name)) {
                result = result.then(
                        result.plan()
                                .withColumn(
                                        name, floor(col(name).times(1 << 20)).dividedBy(1 << 20)),
                        "* REPLACE (floor(%1$s * %2$d) / %2$d AS %1$s)".formatted(name, 1 << 20),
                        "");
            }
        }
        return result;
    }

    Relation numbering(Relation input) {
        List<SortKey> order = input.someOrder(dice, input.schema().size());
        String name = draft.newName();
        return input.then(
                input.plan().numberRows(name, order.toArray(SortKey[]::new)),
                "*, row_number() OVER (" + Relation.orderBy(order) + ") AS " + name,
                "");
    }

    private Windowed byPeers(Relation input, List<SortKey> order) {
        return switch (dice.below(6)) {
            case 0 -> new Windowed(rank(), "rank() OVER (WINDOW)");
            case 1 -> new Windowed(denseRank(), "dense_rank() OVER (WINDOW)");
            case 2 -> new Windowed(percentRank(), "percent_rank() OVER (WINDOW)");
            case 3 -> new Windowed(cumeDist(), "cume_dist() OVER (WINDOW)");
            default ->
                framed(
                        input,
                        false,
                        order.size() == 1
                                && input.schema()
                                        .column(order.get(0).column())
                                        .type()
                                        .isExact());
        };
    }

    private Windowed byRow(Relation input) {
        RandomScalars.Scalar value = new RandomScalars(draft, input.schema()).any();
        int count = dice.oneIn(6) ? dice.upTo(3_000) : dice.between(1, 4);
        return switch (dice.below(7)) {
            case 0 -> new Windowed(rowNumber(), "row_number() OVER (WINDOW)");
            case 1 -> new Windowed(ntile(count), "ntile(" + count + ") OVER (WINDOW)");
            case 2 ->
                new Windowed(lag(value.expression(), count), "lag(" + value.sql() + ", " + count + ") OVER (WINDOW)");
            case 3 ->
                new Windowed(lead(value.expression(), count), "lead(" + value.sql() + ", " + count + ") OVER (WINDOW)");
            default -> framed(input, true, true);
        };
    }

    private Windowed framed(Relation input, boolean byRows, boolean hasDistances) {
        Call call = call(input, false, false);
        Windowed made = new Windowed(windowed(call.aggregate), call.sql);
        if (byRows && dice.oneIn(3)) {
            RandomScalars.Scalar value = new RandomScalars(draft, input.schema()).any();
            made = dice.oneIn(2)
                    ? new Windowed(firstValue(value.expression()), "first_value(" + value.sql() + ")")
                    : new Windowed(lastValue(value.expression()), "last_value(" + value.sql() + ")");
        }
        List<Integer> distances = hasDistances ? List.of(-700, -3, -1, 0, 1, 2, 900) : List.of(0);
        int a = dice.pick(distances);
        int b = dice.pick(distances);
        int start = dice.oneIn(3) ? Integer.MIN_VALUE : Math.min(a, b);
        int end = dice.oneIn(4) ? Integer.MAX_VALUE : Math.max(a, b);
        WindowFrame frame =
                byRows ? WindowFrame.rows(bound(start), bound(end)) : WindowFrame.range(bound(start), bound(end));
        return new Windowed(
                made.function.within(frame),
                made.sql + " OVER (WINDOW " + (byRows ? "ROWS" : "RANGE") + " BETWEEN " + boundSql(start) + " AND "
                        + boundSql(end) + ")");
    }

    private static WindowFrame.Bound bound(int distance) {
        return switch (distance) {
            case Integer.MIN_VALUE -> WindowFrame.unboundedPreceding();
            case Integer.MAX_VALUE -> WindowFrame.unboundedFollowing();
            case 0 -> WindowFrame.currentRow();
            default -> distance < 0 ? WindowFrame.preceding(-distance) : WindowFrame.following(distance);
        };
    }

    private static String boundSql(int distance) {
        boolean unbounded = distance == Integer.MIN_VALUE || distance == Integer.MAX_VALUE;
        return distance == 0
                ? "CURRENT ROW"
                : (unbounded ? "UNBOUNDED" : Math.abs(distance)) + (distance < 0 ? " PRECEDING" : " FOLLOWING");
    }
}
