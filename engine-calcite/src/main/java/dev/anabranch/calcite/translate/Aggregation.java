package dev.anabranch.calcite.translate;

import dev.anabranch.Plan;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.ColumnRef;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.function.Aggregate;
import dev.anabranch.function.Aggregates;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.jspecify.annotations.Nullable;

/** Translates one grouping: the engine's aggregates, and then what turns them into Calcite's results. */
final class Aggregation {
    private final org.apache.calcite.rel.core.Aggregate node;
    private final List<? extends RexNode> fields;
    private final Map<Integer, Expression> values = new HashMap<>();
    private final Scalars scalars;
    private final Names names;
    private final List<Aggregate> aggregates = new ArrayList<>();
    /** The fields that are keys, in the order of the bits of the engine's grouping id. */
    private final List<Integer> keys;

    private @Nullable String groupingId;

    private Aggregation(
            org.apache.calcite.rel.core.Aggregate node, Plan input, List<? extends RexNode> fields, Scalars scalars) {
        this.node = node;
        this.fields = fields;
        this.scalars = scalars;
        names = new Names(input.schema().names());
        keys = node.getGroupSets().stream()
                .flatMap(set -> set.asList().stream())
                .distinct()
                .toList();
    }

    /** @param fields what each field of the node's input is, over the columns of the plan */
    static Plan translate(
            org.apache.calcite.rel.core.Aggregate node, Plan input, List<? extends RexNode> fields, Scalars scalars) {
        return new Aggregation(node, input, fields, scalars).translate(input);
    }

    private Plan translate(Plan rows) {
        Plan input = rows;
        Map<Integer, String> keyNames = new HashMap<>();
        for (int key : keys) {
            if (value(key) instanceof ColumnRef column && !keyNames.containsValue(column.name())) {
                keyNames.put(key, column.name());
            } else {
                String name =
                        names.like(node.getInput().getRowType().getFieldNames().get(key));
                input = input.withColumn(name, value(key));
                keyNames.put(key, name);
                values.put(key, Expressions.col(name));
            }
        }
        List<Expression> output = new ArrayList<>();
        for (int key : node.getGroupSet()) {
            output.add(keys.contains(key) ? value(key) : Expressions.nullOf(typeOf(key)));
        }
        List<String> results = Names.distinct(node.getRowType().getFieldNames());
        for (AggregateCall call : node.getAggCallList()) {
            output.add(translate(call, results.get(output.size())));
        }
        List<List<String>> sets = node.getGroupSets().stream()
                .map(set -> set.asList().stream()
                        .map(key -> Objects.requireNonNull(keyNames.get(key)))
                        .toList())
                .toList();
        Plan.Grouping grouping = sets.size() == 1 && groupingId == null
                ? input.groupBy(sets.get(0).toArray(String[]::new))
                : input.groupingSets(sets);
        if (keys.isEmpty() && aggregates.isEmpty()) {
            aggregates.add(Aggregates.count().as(names.like("rows")));
        }
        Plan groups = (groupingId == null ? grouping : grouping.withGroupingId(groupingId))
                .aggregate(aggregates.toArray(Aggregate[]::new));
        return Names.select(groups, output, results);
    }

    private Expression value(int field) {
        return values.computeIfAbsent(field, any -> scalars.translate(fields.get(field)));
    }

    private Type typeOf(int field) {
        return SqlTypes.toEngine(fields.get(field).getType());
    }

    private Expression translate(AggregateCall call, String name) {
        SqlKind kind = call.getAggregation().getKind();
        List<Integer> arguments = call.getArgList();
        if (call.distinctKeys != null || call.getAggregation() instanceof SqlUserDefinedAggFunction) {
            throw lacks(call);
        } else if (kind == SqlKind.GROUPING) {
            return grouping(arguments);
        } else if (kind == SqlKind.LITERAL_AGG) {
            return scalars.translateAs(call.rexList.get(0), call.getType());
        } else if (kind == SqlKind.COUNT || kind == SqlKind.REGR_COUNT) {
            return add(count(call), call, name);
        } else if (arguments.size() != 1) {
            throw lacks(call);
        }
        Expression value = value(arguments.get(0));
        Type from = typeOf(arguments.get(0));
        RelDataType declared = call.getType();
        Type type = SqlTypes.toEngine(declared);
        return switch (kind) {
            case MIN -> Casts.widen(add(Aggregates.min(value), call, name), from, type);
            case MAX -> Casts.widen(add(Aggregates.max(value), call, name), from, type);
            case ANY_VALUE -> Casts.widen(add(Aggregates.anyValue(value), call, name), from, type);
            case SUM -> asDeclared(add(Aggregates.sum(value), call, name), sumOf(from), declared);
            case SUM0 ->
                asDeclared(Expressions.coalesce(add(Aggregates.sum(value), call, name), 0), sumOf(from), declared);
            case AVG -> average(call, value, from, name);
            case VAR_POP -> spread(Aggregates.varPop(value), call, name);
            case VAR_SAMP -> spread(Aggregates.varSamp(value), call, name);
            case STDDEV_POP -> spread(Aggregates.stddevPop(value), call, name);
            case STDDEV_SAMP -> spread(Aggregates.stddevSamp(value), call, name);
            case SINGLE_VALUE -> {
                Expression rows = add(Aggregates.count(), call, "rows");
                yield Scalars.unless(
                        rows.gt(1),
                        rows,
                        ErrorCategory.TOO_MANY_ROWS,
                        "a scalar sub-query gave more than one row",
                        Casts.widen(add(Aggregates.anyValue(value), call, name), from, type),
                        type);
            }
            default -> throw lacks(call);
        };
    }

    private static QueryException lacks(AggregateCall call) {
        return QueryException.invalidPlan("the engine has no aggregate " + call);
    }

    private Aggregate count(AggregateCall call) {
        List<Integer> arguments = call.getArgList();
        if (arguments.size() <= 1) {
            return arguments.isEmpty() ? Aggregates.count() : Aggregates.count(value(arguments.get(0)));
        } else if (call.isDistinct()) {
            throw lacks(call);
        }
        Expression allGiven = arguments.stream()
                .map(argument -> value(argument).isNotNull())
                .reduce(Expression::and)
                .orElseThrow();
        return Aggregates.count(Expressions.when(allGiven, true).end());
    }

    private Expression add(Aggregate plain, AggregateCall call, String name) {
        Aggregate aggregate = call.isDistinct() ? plain.distinct() : plain;
        aggregate = call.hasFilter() ? aggregate.filter(value(call.filterArg)) : aggregate;
        aggregates.add(aggregate.as(names.like(name)));
        return Expressions.col(aggregates.getLast().name());
    }

    /** The type of the engine's sum. */
    static Type sumOf(Type type) {
        return type.isInteger() ? Type.BIGINT : type.isExact() ? Type.decimal(Type.MAX_PRECISION, type.scale()) : type;
    }

    static Expression asDeclared(Expression value, Type from, RelDataType declared) {
        return declared.getSqlTypeName() == SqlTypeName.REAL
                ? Casts.toFloat(value)
                : Casts.narrow(value, from, declared);
    }

    private Expression average(AggregateCall call, Expression value, Type from, String name) {
        Type type = SqlTypes.toEngine(call.getType());
        Type own = from.kind() == Type.Kind.DECIMAL
                ? Type.decimal(Type.MAX_PRECISION, Math.max(6, from.scale()))
                : Type.DOUBLE;
        if (own.equals(type)) {
            return asDeclared(add(Aggregates.avg(value), call, name), own, call.getType());
        }
        Expression sum = add(Aggregates.sum(value), call, "sum");
        Expression count = add(Aggregates.count(value), call, "count");
        return NumberFunctions.divide(sum, sumOf(from), count, Type.BIGINT, call.getType());
    }

    private Expression spread(Aggregate aggregate, AggregateCall call, String name) {
        Expression value = add(aggregate, call, name);
        return asDeclared(
                SqlTypes.isInteger(call.getType()) ? Expressions.truncate(value) : value, Type.DOUBLE, call.getType());
    }

    private Expression grouping(List<Integer> arguments) {
        if (groupingId == null) {
            groupingId = names.like("grouping");
        }
        Expression id = Expressions.col(groupingId);
        if (arguments.equals(keys)) {
            return id;
        }
        Expression bits = Expressions.lit(0L);
        for (int i = 0; i < arguments.size(); i++) {
            int key = keys.indexOf(arguments.get(i));
            Expression bit = key < 0
                    ? Expressions.lit(1L)
                    : id.dividedBy(1L << (keys.size() - 1 - key)).mod(2L);
            bits = bits.plus(bit.times(1L << (arguments.size() - 1 - i)));
        }
        return bits;
    }
}
