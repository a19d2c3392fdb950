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
    COALESCE(null);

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
