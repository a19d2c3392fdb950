package dev.anabranch.calcite.corrections;

import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.AggAddContext;
import org.apache.calcite.adapter.enumerable.AggContext;
import org.apache.calcite.adapter.enumerable.AggImplementor;
import org.apache.calcite.adapter.enumerable.AggResetContext;
import org.apache.calcite.adapter.enumerable.EnumUtils;
import org.apache.calcite.adapter.enumerable.StrictAggImplementor;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.linq4j.tree.Statement;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.ImplementableAggFunction;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.apache.calcite.util.BuiltInMethod;
import org.apache.calcite.util.Optionality;

/**
 * A sum or count for Calcite's engine that fails on overflow, where Calcite's would wrap, and that can take each value
 * once, which Calcite's windows never do.
 */
record Total(RelDataType type, boolean isCount, boolean isDistinct) implements ImplementableAggFunction {
    static boolean isSum(SqlKind kind) {
        return kind == SqlKind.SUM || kind == SqlKind.SUM0;
    }

    static boolean mayWrap(SqlKind kind, RelDataType type) {
        return isSum(kind) && SqlTypeName.INT_TYPES.contains(type.getSqlTypeName());
    }

    static AggregateCall checked(AggregateCall call) {
        if (!mayWrap(call.getAggregation().getKind(), call.getType())) {
            return call;
        }
        return AggregateCall.create(
                call.getParserPosition(),
                new Total(call.getType(), false, false).operator(),
                call.isDistinct(),
                call.isApproximate(),
                call.ignoreNulls(),
                call.rexList,
                call.getArgList(),
                call.filterArg,
                call.distinctKeys,
                call.collation,
                call.getType(),
                call.getName());
    }

    SqlAggFunction operator() {
        return new SqlUserDefinedAggFunction(
                new SqlIdentifier(isCount ? "CHECKED COUNT" : "CHECKED SUM", SqlParserPos.ZERO),
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.explicit(type),
                InferTypes.RETURN_TYPE,
                null,
                this,
                false,
                false,
                Optionality.FORBIDDEN);
    }

    @Override
    public RelDataType getReturnType(RelDataTypeFactory types) {
        return type;
    }

    @Override
    public List<FunctionParameter> getParameters() {
        return List.of();
    }

    @Override
    public AggImplementor getImplementor(boolean isWindow) {
        return new Code();
    }

    /** Its state is the total and then, if it is distinct, the values seen. */
    private final class Code extends StrictAggImplementor {
        @Override
        public List<Type> getNotNullState(AggContext info) {
            Type total = Primitive.unbox(info.returnType());
            return isDistinct ? List.of(total, Set.class) : List.of(total);
        }

        @Override
        protected void implementNotNullReset(AggContext info, AggResetContext reset) {
            List<Expression> state = reset.accumulator();
            reset.currentBlock().add(assign(state.get(0), Expressions.constant(0)));
            if (isDistinct) {
                reset.currentBlock().add(assign(state.get(1), Expressions.new_(HashSet.class)));
            }
        }

        @Override
        protected void implementNotNullAdd(AggContext info, AggAddContext add) {
            List<Expression> state = add.accumulator();
            Expression total = state.get(0);
            Expression more = EnumUtils.convert(
                    isCount ? Expressions.constant(1) : add.arguments().get(0), total.type);
            Statement step = assign(total, plus(total, more));
            if (isDistinct) {
                Expression key = Expressions.call(
                        BuiltInMethod.ARRAYS_AS_LIST.method,
                        Expressions.newArrayInit(
                                Object.class,
                                add.arguments().stream().map(Expressions::box).toList()));
                step = Expressions.ifThen(
                        Expressions.call(state.get(1), BuiltInMethod.COLLECTION_ADD.method, key), step);
            }
            add.currentBlock().add(step);
        }

        private Expression plus(Expression a, Expression b) {
            if (SqlTypeUtil.isDecimal(type)) {
                return Expressions.call(a, "add", b);
            }
            return SqlTypeUtil.isApproximateNumeric(type)
                    ? Expressions.add(a, b)
                    : Expressions.call(SqlFunctions.class, "checkedPlus", a, b);
        }

        private static Statement assign(Expression variable, Expression value) {
            return Expressions.statement(Expressions.assign(variable, EnumUtils.convert(value, variable.type)));
        }
    }
}
