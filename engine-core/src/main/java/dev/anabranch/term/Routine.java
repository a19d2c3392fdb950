package dev.anabranch.term;

import java.lang.reflect.Method;

/**
 * A scalar operation, as up to three static methods that differ in the width of their integers:
 *
 * <ul>
 *   <li>the <em>plain</em> one, used when the operands' forms prove that a {@code long} is enough;
 *   <li>{@code ...Checked}, which throws {@link ArithmeticException} when it is not, to have the row redone by
 *   <li>{@code ...Wide}, which takes each integer as two words and leaves an integer result in an {@link Int128}.
 * </ul>
 *
 * <p>A byte string is passed as array, start and end. A BOOLEAN result is the sign bit of a {@code long}, so that
 * conditions combine without branches.
 */
public enum Routine {
    ADD(ExactMath.class, "add", Growth.CARRY, false),
    SUBTRACT(ExactMath.class, "subtract", Growth.CARRY, false),
    MULTIPLY(ExactMath.class, "multiply", Growth.PRODUCT, false),
    SATURATED_PRODUCT(ExactMath.class, "saturatedProduct", Growth.PRODUCT, false),
    QUOTIENT(ExactMath.class, "quotient", Growth.UNKNOWN, true),
    REMAINDER(ExactMath.class, "remainder", Growth.NONE, true),
    SCALED_QUOTIENT(ExactMath.class, "scaledQuotient", Growth.UNKNOWN, true),
    WITHIN(ExactMath.class, "within", Growth.NONE, true),
    WITHIN_DIGITS(ExactMath.class, "withinDigits", Growth.NONE, true),
    TOTAL(ExactMath.class, "total", Growth.UNKNOWN, true),
    ADD_DOUBLE(DoubleMath.class, "add", Growth.NONE, false),
    SUBTRACT_DOUBLE(DoubleMath.class, "subtract", Growth.NONE, false),
    MULTIPLY_DOUBLE(DoubleMath.class, "multiply", Growth.NONE, false),
    DIVIDE_DOUBLE(DoubleMath.class, "divide", Growth.NONE, true),
    REMAINDER_DOUBLE(DoubleMath.class, "remainder", Growth.NONE, true),
    TO_DOUBLE(DoubleMath.class, "toDouble", Growth.NONE, false),
    FROM_DOUBLE(DoubleMath.class, "fromDouble", Growth.UNKNOWN, true),
    RANK_OF_DOUBLE(DoubleMath.class, "rank", Growth.NONE, false),
    DOUBLE_OF_RANK(DoubleMath.class, "ofRank", Growth.NONE, false),
    LESS(Comparisons.class, "less", Growth.CARRY, false),
    EQUAL(Comparisons.class, "equal", Growth.NONE, false),
    LESS_BYTES(Comparisons.class, "lessBytes", Growth.NONE, false),
    EQUAL_BYTES(Comparisons.class, "equalBytes", Growth.NONE, false),
    DAY_OF_TIMESTAMP(Times.class, "dayOf", Growth.NONE, false);

    /** How many bits the plain method needs, given its operands' bits. */
    private enum Growth {
        NONE,
        CARRY,
        PRODUCT,
        UNKNOWN
    }

    private final Class<?> owner;
    private final String name;
    private final Growth growth;
    private final boolean canFail;

    Routine(Class<?> owner, String name, Growth growth, boolean canFail) {
        this.owner = owner;
        this.name = name;
        this.growth = growth;
        this.canFail = canFail;
    }

    /** Whether it raises an error for some values of its operands' types. */
    public boolean canFail() {
        return canFail;
    }

    /** The signed bits that its work needs; the plain method serves up to 64. */
    public int bitsNeeded(int firstBits, int secondBits) {
        return switch (growth) {
            case NONE -> firstBits;
            case CARRY -> Math.max(firstBits, secondBits) + 1;
            case PRODUCT -> firstBits + secondBits;
            case UNKNOWN -> Integer.MAX_VALUE;
        };
    }

    public Method plain() {
        return StaticMethods.find(owner, name);
    }

    public Method checked() {
        return StaticMethods.find(owner, name + "Checked");
    }

    public Method wide() {
        return StaticMethods.find(owner, name + "Wide");
    }
}
