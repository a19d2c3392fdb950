package dev.anabranch.expression;

import org.jspecify.annotations.Nullable;

/** What a {@link Call} does. */
public enum Operation {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%"),
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    AND("AND"),
    OR("OR"),
    NEGATE(null),
    NOT(null),
    IS_NULL(null),
    /** Its operands are conditions and results in turn, then perhaps a result for the remaining rows. */
    CASE(null),
    COALESCE(null),
    /** Its operands are a value, then literals and parameters. */
    IN(null),
    /** Its operands are text, a pattern, and perhaps an escape character. */
    LIKE(null),
    NULL_IF(null),
    IS_DISTINCT_FROM("IS DISTINCT FROM"),
    GREATEST(null),
    LEAST(null),
    APPEND("||"),
    CONCAT(null),
    SUBSTRING(null),
    LEFT(null),
    RIGHT(null),
    LENGTH(null),
    UPPER(null),
    LOWER(null),
    TRIM(null),
    LTRIM(null),
    RTRIM(null),
    REPLACE(null),
    POSITION(null),
    STARTS_WITH(null),
    ENDS_WITH(null),
    CONTAINS(null),
    ABS(null),
    SIGN(null),
    ROUND(null),
    TRUNCATE(null),
    FLOOR(null),
    CEIL(null),
    SQRT(null),
    POWER(null),
    EXP(null),
    LN(null),
    /** The first operand of this and the next three is a literal with the name of a {@link DateField}. */
    EXTRACT(null),
    DATE_TRUNC(null),
    DATE_ADD(null),
    DATE_DIFF(null);

    private final @Nullable String infix;

    Operation(@Nullable String infix) {
        this.infix = infix;
    }

    /** The symbol that stands between the operands, if one does. */
    @Nullable
    String infix() {
        return infix;
    }
}
