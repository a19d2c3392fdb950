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

    /** A value that is given each time a query starts, so that one plan serves many values. It may be NULL. */
    public static Parameter param(String name, Type type) {
        return new Parameter(name, type);
    }

    /** The first operand that is not NULL. Later ones raise no error for a row that an earlier one settles. */
    public static Expression coalesce(Object first, Object... rest) {
        return Call.of(Operation.COALESCE, operands(first, rest));
    }

    /** Starts a CASE. */
    public static CaseBuilder when(Expression condition, Object result) {
        return new CaseBuilder().when(condition, result);
    }

    /** NULL if both are equal, or else the first. */
    public static Expression nullIf(Object value, Object unwanted) {
        return Call.of(Operation.NULL_IF, value, unwanted);
    }

    /** The largest operand that is not NULL. */
    public static Expression greatest(Object first, Object... rest) {
        return Call.of(Operation.GREATEST, operands(first, rest));
    }

    /** The smallest operand that is not NULL. */
    public static Expression least(Object first, Object... rest) {
        return Call.of(Operation.LEAST, operands(first, rest));
    }

    /** The operands as text, one after another, without those that are NULL. */
    public static Expression concat(Object first, Object... rest) {
        return Call.of(Operation.CONCAT, operands(first, rest));
    }

    /** The text from a code point on. The first is 1, and the last -1. */
    public static Expression substring(Object text, Object start) {
        return Call.of(Operation.SUBSTRING, text, start);
    }

    /** So many code points from {@code start} on, or before it if the length is negative. */
    public static Expression substring(Object text, Object start, Object length) {
        return Call.of(Operation.SUBSTRING, text, start, length);
    }

    /** The first code points, or all but the last {@code -count}. */
    public static Expression left(Object text, Object count) {
        return Call.of(Operation.LEFT, text, count);
    }

    /** The last code points, or all but the first {@code -count}. */
    public static Expression right(Object text, Object count) {
        return Call.of(Operation.RIGHT, text, count);
    }

    /** The code points of a VARCHAR, or the bytes of a VARBINARY. */
    public static Expression length(Object text) {
        return Call.of(Operation.LENGTH, text);
    }

    public static Expression upper(Object text) {
        return Call.of(Operation.UPPER, text);
    }

    public static Expression lower(Object text) {
        return Call.of(Operation.LOWER, text);
    }

    /** The text without spaces at either end. */
    public static Expression trim(Object text) {
        return Call.of(Operation.TRIM, text);
    }

    /** The text without any of these characters at either end. */
    public static Expression trim(Object text, Object characters) {
        return Call.of(Operation.TRIM, text, characters);
    }

    /** The text without spaces at its start. */
    public static Expression ltrim(Object text) {
        return Call.of(Operation.LTRIM, text);
    }

    /** The text without any of these characters at its start. */
    public static Expression ltrim(Object text, Object characters) {
        return Call.of(Operation.LTRIM, text, characters);
    }

    /** The text without spaces at its end. */
    public static Expression rtrim(Object text) {
        return Call.of(Operation.RTRIM, text);
    }

    /** The text without any of these characters at its end. */
    public static Expression rtrim(Object text, Object characters) {
        return Call.of(Operation.RTRIM, text, characters);
    }

    /** The text with every occurrence of a part replaced, from left to right. */
    public static Expression replace(Object text, Object part, Object replacement) {
        return Call.of(Operation.REPLACE, text, part, replacement);
    }

    /** The code point at which a part first occurs, counted from 1, or else 0. */
    public static Expression position(Object part, Object text) {
        return Call.of(Operation.POSITION, part, text);
    }

    public static Expression startsWith(Object text, Object prefix) {
        return Call.of(Operation.STARTS_WITH, text, prefix);
    }

    public static Expression endsWith(Object text, Object suffix) {
        return Call.of(Operation.ENDS_WITH, text, suffix);
    }

    public static Expression contains(Object text, Object part) {
        return Call.of(Operation.CONTAINS, text, part);
    }

    public static Expression abs(Object number) {
        return Call.of(Operation.ABS, number);
    }

    /** -1, 0 or 1. */
    public static Expression sign(Object number) {
        return Call.of(Operation.SIGN, number);
    }

    /** Rounds half away from zero, to a whole number. */
    public static Expression round(Object number) {
        return round(number, 0);
    }

    /** Rounds half away from zero, to so many digits after the point; -1 gives tens. */
    public static Expression round(Object number, int digits) {
        return Call.of(Operation.ROUND, number, digits);
    }

    /** Cuts toward zero, to a whole number. */
    public static Expression truncate(Object number) {
        return truncate(number, 0);
    }

    /** Cuts toward zero, to so many digits after the point; -1 gives tens. */
    public static Expression truncate(Object number, int digits) {
        return Call.of(Operation.TRUNCATE, number, digits);
    }

    public static Expression floor(Object number) {
        return Call.of(Operation.FLOOR, number);
    }

    public static Expression ceil(Object number) {
        return Call.of(Operation.CEIL, number);
    }

    public static Expression sqrt(Object number) {
        return Call.of(Operation.SQRT, number);
    }

    public static Expression exp(Object number) {
        return Call.of(Operation.EXP, number);
    }

    public static Expression ln(Object number) {
        return Call.of(Operation.LN, number);
    }

    public static Expression power(Object base, Object exponent) {
        return Call.of(Operation.POWER, base, exponent);
    }

    /** A field of a DATE or TIMESTAMP, as a BIGINT. */
    public static Expression extract(DateField field, Object time) {
        return Call.of(Operation.EXTRACT, field.name(), time);
    }

    public static Expression year(Object time) {
        return extract(DateField.YEAR, time);
    }

    public static Expression month(Object time) {
        return extract(DateField.MONTH, time);
    }

    public static Expression day(Object time) {
        return extract(DateField.DAY, time);
    }

    /** The start of the year, month or other unit in which a time lies. */
    public static Expression dateTrunc(DateField unit, Object time) {
        return Call.of(Operation.DATE_TRUNC, unit.name(), time);
    }

    /** A time so many units later. A day that the new month lacks becomes its last. */
    public static Expression dateAdd(DateField unit, Object amount, Object time) {
        return Call.of(Operation.DATE_ADD, unit.name(), amount, time);
    }

    /** How many starts of a unit lie after {@code from}, up to {@code to}. Weeks are whole spans of seven days. */
    public static Expression dateDiff(DateField unit, Object from, Object to) {
        return Call.of(Operation.DATE_DIFF, unit.name(), from, to);
    }

    private static Object[] operands(Object first, Object[] rest) {
        return Stream.concat(Stream.of(first), Arrays.stream(rest)).toArray();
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
