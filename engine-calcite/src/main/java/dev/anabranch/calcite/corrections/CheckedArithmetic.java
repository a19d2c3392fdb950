package dev.anabranch.calcite.corrections;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.adapter.enumerable.CallImplementor;
import org.apache.calcite.adapter.enumerable.EnumUtils;
import org.apache.calcite.adapter.enumerable.NullPolicy;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.schema.FunctionParameter;
import org.apache.calcite.schema.ImplementableFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.apache.calcite.util.Util;

/**
 * Has integer arithmetic fail on overflow in Calcite's generated code, where it would wrap. Calcite's own checked
 * operators do not serve: its simplifier takes them never to fail, and so moves them out of the CASE that guards them.
 */
final class CheckedArithmetic extends RexShuttle {
    private static final String NEGATE = "checkedUnaryMinus";

    /** The methods of {@link SqlFunctions} that compute each. */
    private static final Map<SqlOperator, String> METHODS = Map.of(
            SqlStdOperatorTable.PLUS, "checkedPlus",
            SqlStdOperatorTable.MINUS, "checkedMinus",
            SqlStdOperatorTable.MULTIPLY, "checkedMultiply",
            SqlStdOperatorTable.DIVIDE, "checkedDivide",
            SqlStdOperatorTable.UNARY_MINUS, NEGATE,
            SqlStdOperatorTable.ABS, NEGATE);

    private final RexBuilder rex;

    CheckedArithmetic(RexBuilder rex) {
        this.rex = rex;
    }

    RelNode calc(Calc calc) {
        RexProgram program = calc.getProgram();
        List<RexNode> values = program.expandList(program.getProjectList());
        RexLocalRef test = program.getCondition();
        RexNode condition = test == null ? null : program.expandLocalRef(test);
        List<RexNode> checkedValues = apply(values);
        RexNode checkedCondition = condition == null ? null : condition.accept(this);
        if (checkedValues.equals(values) && Objects.equals(checkedCondition, condition)) {
            return calc;
        }
        return calc.copy(
                calc.getTraitSet(),
                calc.getInput(),
                RexProgram.create(program.getInputRowType(), checkedValues, checkedCondition, calc.getRowType(), rex));
    }

    /** Conditions that must all hold, of which one may guard another. */
    List<RexNode> conditions(List<RexNode> conditions) {
        RexNode all = RexUtil.composeConjunction(rex, conditions);
        RexNode checked = all.accept(this);
        return checked.equals(all) ? conditions : RelOptUtil.conjunctions(checked);
    }

    @Override
    public RexNode visitCall(RexCall call) {
        if (call.isA(SqlKind.BINARY_COMPARISON)
                && call.operands.stream().anyMatch(RexDynamicParam.class::isInstance)
                && call.operands.stream().allMatch(CheckedArithmetic::isNarrow)) {
            return call.clone(
                    call.type, call.operands.stream().map(this::compared).toList());
        }
        RexCall visited = (RexCall) super.visitCall(call);
        if (call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) {
            return guarded(visited);
        }
        return METHODS.containsKey(call.op)
                        && isInteger(call)
                        && call.operands.stream().allMatch(CheckedArithmetic::isInteger)
                ? rex.makeCall(call.type, new Checked(call.op, call.type).operator(), visited.operands)
                : visited;
    }

    /** Calcite takes the low bits of a value that is too large for its parameter. */
    @Override
    public RexNode visitDynamicParam(RexDynamicParam parameter) {
        return isNarrow(parameter)
                ? rex.makeAbstractCast(parameter.getType(), readAs(parameter, SqlTypeName.BIGINT), false)
                : parameter;
    }

    /** A double has every narrow integer, and keeps any other value that is given on its side of them. */
    private RexNode compared(RexNode operand) {
        return operand instanceof RexDynamicParam parameter
                ? readAs(parameter, SqlTypeName.DOUBLE)
                : operand.accept(this);
    }

    private RexNode readAs(RexDynamicParam parameter, SqlTypeName name) {
        RelDataTypeFactory types = rex.getTypeFactory();
        return rex.makeDynamicParam(
                types.createTypeWithNullability(types.createSqlType(name), true), parameter.getIndex());
    }

    private static boolean isInteger(RexNode node) {
        return SqlTypeName.INT_TYPES.contains(node.getType().getSqlTypeName());
    }

    private static boolean isNarrow(RexNode node) {
        return isInteger(node) && node.getType().getSqlTypeName() != SqlTypeName.BIGINT;
    }

    /**
     * Calcite computes every operand of AND and OR. Those that can now fail go into a CASE, which does not reach them if
     * the others decide; and the others stay where a table can find them.
     */
    private RexNode guarded(RexCall logic) {
        List<RexNode> plain = new ArrayList<>();
        List<RexNode> failing = new ArrayList<>();
        logic.operands.forEach(operand -> (isChecked(operand) ? failing : plain).add(operand));
        if (failing.isEmpty()) {
            return logic;
        }
        boolean decisive = logic.isA(SqlKind.OR);
        List<RexNode> arms = new ArrayList<>();
        for (RexNode guard : Iterables.concat(plain, Util.skipLast(failing))) {
            if (RexUtil.isDeterministic(guard)) {
                arms.add(decisive ? guard : rex.makeCall(SqlStdOperatorTable.IS_FALSE, guard));
                arms.add(rex.makeLiteral(decisive));
            }
        }
        if (arms.isEmpty()) {
            return logic;
        }
        arms.add(failing.size() == 1 ? failing.get(0) : rex.makeCall(logic.op, failing));
        plain.add(rex.makeCall(logic.type, SqlStdOperatorTable.CASE, arms));
        return plain.size() == 1 ? plain.get(0) : logic.clone(logic.type, plain);
    }

    private static boolean isChecked(RexNode node) {
        return node instanceof RexCall call
                && ((call.op instanceof SqlUserDefinedFunction function && function.getFunction() instanceof Checked)
                        || call.operands.stream().anyMatch(CheckedArithmetic::isChecked));
    }

    /** An operation on integers, as a function that Calcite knows nothing of. */
    private record Checked(SqlOperator plain, RelDataType type) implements ImplementableFunction {
        SqlOperator operator() {
            return new SqlUserDefinedFunction(
                    new SqlIdentifier("CHECKED " + plain.getName(), SqlParserPos.ZERO),
                    SqlKind.OTHER_FUNCTION,
                    ReturnTypes.explicit(type),
                    InferTypes.RETURN_TYPE,
                    null,
                    this);
        }

        @Override
        public List<FunctionParameter> getParameters() {
            return List.of();
        }

        @Override
        public CallImplementor getImplementor() {
            return RexImpTable.createImplementor(
                    (translator, call, operands) -> code(operands), NullPolicy.STRICT, false);
        }

        private Expression code(List<Expression> operands) {
            Class<?> held = switch (type.getSqlTypeName()) {
                case TINYINT -> byte.class;
                case SMALLINT -> short.class;
                case INTEGER -> int.class;
                default -> long.class;
            };
            List<Expression> values = operands.stream()
                    .map(operand -> EnumUtils.convert(operand, held))
                    .toList();
            Expression result =
                    Expressions.call(SqlFunctions.class, Objects.requireNonNull(METHODS.get(plain)), values);
            return plain.equals(SqlStdOperatorTable.ABS)
                    ? Expressions.condition(
                            Expressions.lessThan(values.get(0), Expressions.constant(0)), result, values.get(0))
                    : result;
        }
    }
}
