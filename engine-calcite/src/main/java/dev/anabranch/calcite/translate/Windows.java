package dev.anabranch.calcite.translate;

import dev.anabranch.Plan;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.ColumnRef;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.function.Aggregate;
import dev.anabranch.function.Aggregates;
import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFrame;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.function.WindowFunctions;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;

/** Takes the window functions out of a projection's expressions, and computes them as further columns of its input. */
final class Windows extends RexShuttle {
    private static final BigDecimal MICROS_PER_MILLI = BigDecimal.valueOf(1000);

    private final Plan input;
    private final Scalars scalars;
    private final Names names;
    private final Map<Expression, String> keys = new LinkedHashMap<>();
    private final Map<Window, List<WindowFunction>> functions = new LinkedHashMap<>();
    private final Map<RexOver, Integer> fields = new HashMap<>();
    private final List<Expression> output = new ArrayList<>();

    Windows(Plan input, Scalars scalars) {
        this.input = input;
        this.scalars = scalars;
        names = new Names(input.schema().names());
        input.schema().names().forEach(name -> output.add(Expressions.col(name)));
    }

    /** Replaces a window function by the field of {@link #plan} that will hold it. */
    @Override
    public RexNode visitOver(RexOver over) {
        if (!fields.containsKey(over)) {
            fields.put(over, output.size());
            output.add(translate(over));
        }
        return new RexInputRef(Objects.requireNonNull(fields.get(over)), over.getType());
    }

    /** The input's columns, and then one for each function that was visited. */
    Plan plan() {
        Plan plan = input;
        for (Map.Entry<Expression, String> key : keys.entrySet()) {
            plan = plan.withColumn(key.getValue(), key.getKey());
        }
        for (Map.Entry<Window, List<WindowFunction>> window : functions.entrySet()) {
            plan = plan.window(window.getKey(), window.getValue().toArray(WindowFunction[]::new));
        }
        return Names.select(
                plan,
                output,
                output.stream()
                        .map(value -> value instanceof ColumnRef column ? column.name() : names.like("over"))
                        .toList());
    }

    private Expression translate(RexOver over) {
        if (over.isDistinct()
                || over.ignoreNulls()
                || over.getWindow().getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER
                || over.getOperator() instanceof SqlUserDefinedAggFunction) {
            throw lacks(over);
        }
        RelDataType declared = over.getType();
        List<RexNode> operands = over.getOperands();
        return switch (over.getKind()) {
            case ROW_NUMBER -> Casts.narrow(add(WindowFunctions.rowNumber(), over), Type.BIGINT, declared);
            case RANK -> Casts.narrow(add(WindowFunctions.rank(), over), Type.BIGINT, declared);
            case DENSE_RANK -> Casts.narrow(add(WindowFunctions.denseRank(), over), Type.BIGINT, declared);
            case PERCENT_RANK -> Casts.narrow(add(WindowFunctions.percentRank(), over), Type.DOUBLE, declared);
            case CUME_DIST -> Casts.narrow(add(WindowFunctions.cumeDist(), over), Type.DOUBLE, declared);
            case NTILE ->
                Casts.narrow(
                        add(WindowFunctions.ntile(scalars.bindings().count(operands.get(0))), over),
                        Type.BIGINT,
                        declared);
            case LAG, LEAD -> add(neighbour(over), over);
            case FIRST_VALUE -> add(WindowFunctions.firstValue(scalars.translateAs(operands.get(0), declared)), over);
            case LAST_VALUE -> add(WindowFunctions.lastValue(scalars.translateAs(operands.get(0), declared)), over);
            case MIN -> add(Aggregates.min(scalars.translateAs(operands.get(0), declared)), over);
            case MAX -> add(Aggregates.max(scalars.translateAs(operands.get(0), declared)), over);
            case COUNT -> {
                if (operands.size() > 1) {
                    throw lacks(over);
                }
                yield add(operands.isEmpty() ? Aggregates.count() : Aggregates.count(scalars.operand(over, 0)), over);
            }
            case SUM, SUM0, AVG -> {
                Expression value = scalars.operand(over, 0);
                Expression sum = add(Aggregates.sum(value), over);
                Type type = Aggregation.sumOf(SqlTypes.toEngine(operands.get(0).getType()));
                yield over.getKind() == SqlKind.AVG
                        ? NumberFunctions.divide(sum, type, add(Aggregates.count(value), over), Type.BIGINT, declared)
                        : Aggregation.asDeclared(
                                over.getKind() == SqlKind.SUM ? sum : Expressions.coalesce(sum, 0), type, declared);
            }
            default -> throw lacks(over);
        };
    }

    private static QueryException lacks(RexOver over) {
        return QueryException.invalidPlan("the engine has no window function " + over);
    }

    private WindowFunction neighbour(RexOver over) {
        List<RexNode> operands = over.getOperands();
        Expression value = scalars.translateAs(operands.get(0), over.getType());
        long rows =
                operands.size() > 1 ? scalars.bindings().number(operands.get(1)).longValue() : 1;
        Expression otherwise = operands.size() > 2
                ? scalars.translateAs(operands.get(2), over.getType())
                : Expressions.nullOf(SqlTypes.toEngine(over.getType()));
        return (over.getKind() == SqlKind.LAG) == (rows >= 0)
                ? WindowFunctions.lag(value, Math.abs(rows), otherwise)
                : WindowFunctions.lead(value, Math.abs(rows), otherwise);
    }

    private Expression add(Aggregate aggregate, RexOver over) {
        return add(WindowFunctions.windowed(aggregate), over);
    }

    private Expression add(WindowFunction function, RexOver over) {
        RexWindow window = over.getWindow();
        Map<String, SortKey> order = new LinkedHashMap<>();
        for (RexFieldCollation key : window.orderKeys) {
            String column = key(key.left);
            order.putIfAbsent(column, PlanTranslator.sortKey(column, key.getDirection(), key.getNullDirection()));
        }
        List<String> partition =
                window.partitionKeys.stream().map(this::key).distinct().toList();
        String name = names.like(over.getOperator().getName().toLowerCase(Locale.ROOT));
        functions
                .computeIfAbsent(new Window(partition, List.copyOf(order.values())), any -> new ArrayList<>())
                .add((function.kind().hasFrame() ? function.within(frame(window)) : function).as(name));
        return Expressions.col(name);
    }

    private String key(RexNode node) {
        Expression value = scalars.translate(node);
        return value instanceof ColumnRef column
                ? column.name()
                : keys.computeIfAbsent(value, any -> names.like("key"));
    }

    private WindowFrame frame(RexWindow window) {
        return new WindowFrame(
                window.isRows() ? WindowFrame.Unit.ROWS : WindowFrame.Unit.RANGE,
                bound(window.getLowerBound(), window),
                bound(window.getUpperBound(), window));
    }

    private WindowFrame.Bound bound(RexWindowBound bound, RexWindow window) {
        RexNode offset = bound.getOffset();
        if (offset == null) {
            return bound.isCurrentRow() ? WindowFrame.currentRow() : new WindowFrame.Bound(bound.isFollowing(), null);
        }
        BigDecimal distance = scalars.bindings().number(offset);
        if (!window.isRows() && SqlTypeUtil.isInterval(offset.getType())) {
            if (offset.getType().getSqlTypeName().isYearMonth()) {
                throw QueryException.invalidPlan("the engine cannot measure a frame in months");
            }
            distance = switch (window.orderKeys.get(0).left.getType().getSqlTypeName()) {
                case DATE -> distance.divide(BigDecimal.valueOf(DateTimeUtils.MILLIS_PER_DAY), 0, RoundingMode.DOWN);
                case TIMESTAMP -> distance.multiply(MICROS_PER_MILLI);
                default -> distance;
            };
        }
        return new WindowFrame.Bound(bound.isFollowing(), distance);
    }
}
