package dev.anabranch.expression;

import dev.anabranch.error.QueryException;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Where expressions start. Meant for static import. */
public final class Expressions {
    private Expressions() {}

    public static ColumnRef col(String name) {
        return new ColumnRef(name);
    }

    /** A literal whose type follows from its Java class. */
    public static Literal lit(Object value) {
        if (value == null) {
            throw QueryException.invalidPlan(
                    "a NULL literal needs a type: use nullOf(type), or isNull() to test for it");
        }
        return new Literal(JavaValues.typeOf(value), value);
    }

    /** A DECIMAL literal, such as {@code decimal("0.05")}. */
    public static Literal decimal(String digits) {
        return lit(new BigDecimal(digits));
    }

    public static Literal nullOf(Type type) {
        return new Literal(type, null);
    }

    /** The first operand that is not NULL. Later ones raise no error for a row that an earlier one settles. */
    public static Expression coalesce(Object first, Object... rest) {
        return Call.of(
                Operation.COALESCE,
                Stream.concat(Stream.of(first), Arrays.stream(rest)).toArray());
    }

    /** Starts a CASE. */
    public static CaseBuilder when(Expression condition, Object result) {
        return new CaseBuilder().when(condition, result);
    }

    static Expression toExpression(Object operand) {
        return operand instanceof Expression expression ? expression : lit(operand);
    }

    /** Collects the arms of a CASE. An arm raises errors only for the rows that reach it. */
    public static final class CaseBuilder {
        private final List<Expression> operands = new ArrayList<>();

        private CaseBuilder() {}

        public CaseBuilder when(Expression condition, Object result) {
            operands.addAll(List.of(condition, toExpression(result)));
            return this;
        }

        /** Ends the CASE with a result for the remaining rows. */
        public Expression otherwise(Object result) {
            return Call.of(
                    Operation.CASE,
                    Stream.concat(operands.stream(), Stream.of(result)).toArray());
        }

        /** Ends the CASE; the remaining rows get NULL. */
        public Expression end() {
            return Call.of(Operation.CASE, operands.toArray());
        }
    }
}
