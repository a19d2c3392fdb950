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
 * <p>A byte string is passed as array, start and end, and returned in a {@link TextSlot}.
 * A BOOLEAN result is the sign bit of a {@code long}, so that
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
    DAY_OF_TIMESTAMP(Times.class, "dayOf", Growth.NONE, false),
    YEAR(TimeFields.class, "year", Growth.WORD, false),
    QUARTER(TimeFields.class, "quarter", Growth.WORD, false),
    MONTH(TimeFields.class, "month", Growth.WORD, false),
    DAY_OF_MONTH(TimeFields.class, "dayOfMonth", Growth.WORD, false),
    DAY_OF_YEAR(TimeFields.class, "dayOfYear", Growth.WORD, false),
    DAY_OF_WEEK(TimeFields.class, "dayOfWeek", Growth.WORD, false),
    ISO_DAY_OF_WEEK(TimeFields.class, "isoDayOfWeek", Growth.WORD, false),
    ISO_WEEK(TimeFields.class, "isoWeek", Growth.WORD, false),
    ISO_YEAR(TimeFields.class, "isoYear", Growth.WORD, false),
    HOUR(TimeFields.class, "hour", Growth.WORD, false),
    MINUTE(TimeFields.class, "minute", Growth.WORD, false),
    SECOND(TimeFields.class, "second", Growth.WORD, false),
    MILLISECOND(TimeFields.class, "millisecond", Growth.WORD, false),
    MICROSECOND(TimeFields.class, "microsecond", Growth.WORD, false),
    UNITS_SINCE_EPOCH(Times.class, "unitsSinceEpoch", Growth.WORD, false),
    START_OF_UNIT(Times.class, "startOfUnit", Growth.WORD, true),
    ADD_UNITS(Times.class, "addUnits", Growth.WORD, true),
    ABS(ExactMath.class, "abs", Growth.CARRY, false),
    SIGN(ExactMath.class, "sign", Growth.NONE, false),
    SHIFT_DIGITS(ExactMath.class, "shiftDigits", Growth.WORD, false),
    ABS_DOUBLE(DoubleMath.class, "abs", Growth.NONE, false),
    FLOOR(DoubleMath.class, "floor", Growth.NONE, false),
    CEIL(DoubleMath.class, "ceil", Growth.NONE, false),
    SQRT(DoubleMath.class, "sqrt", Growth.NONE, false),
    POWER(DoubleMath.class, "power", Growth.NONE, false),
    EXP(Exponentials.class, "exp", Growth.NONE, false),
    LN(Exponentials.class, "ln", Growth.NONE, false),
    SIGN_DOUBLE(DoubleMath.class, "sign", Growth.WORD, false),
    ROUND_DOUBLE(DoubleMath.class, "round", Growth.WORD, false),
    TRUNCATE_DOUBLE(DoubleMath.class, "truncate", Growth.WORD, false),
    SUBSTRING(Texts.class, "substring", Growth.WORD, false),
    SUFFIX(Texts.class, "suffix", Growth.WORD, false),
    LEFT(Texts.class, "left", Growth.WORD, false),
    RIGHT(Texts.class, "right", Growth.WORD, false),
    BYTE_LENGTH(Texts.class, "byteLength", Growth.WORD, false),
    UPPER(Texts.class, "upper", Growth.WORD, false),
    LOWER(Texts.class, "lower", Growth.WORD, false),
    TRIM(Texts.class, "trim", Growth.WORD, false),
    TRIM_SPACES(Texts.class, "trimSpaces", Growth.WORD, false),
    REPLACE(Texts.class, "replace", Growth.WORD, false),
    POSITION(Texts.class, "position", Growth.WORD, false),
    STARTS_WITH(Texts.class, "startsWith", Growth.WORD, false),
    ENDS_WITH(Texts.class, "endsWith", Growth.WORD, false),
    CONTAINS(Texts.class, "contains", Growth.WORD, false),
    PRINT_BOOLEAN(TextFormats.class, "printBoolean", Growth.WORD, false),
    PRINT_EXACT(TextFormats.class, "printExact", Growth.WORD, false),
    PRINT_DOUBLE(TextFormats.class, "printDouble", Growth.WORD, false),
    PRINT_DATE(TextFormats.class, "printDate", Growth.WORD, false),
    PRINT_TIMESTAMP(TextFormats.class, "printTimestamp", Growth.WORD, false),
    PARSE_BOOLEAN(TextParsers.class, "parseBoolean", Growth.WORD, true),
    PARSE_DOUBLE(TextParsers.class, "parseDouble", Growth.WORD, true),
    PARSE_DATE(TimeParsers.class, "parseDate", Growth.WORD, true),
    PARSE_TIMESTAMP(TimeParsers.class, "parseTimestamp", Growth.WORD, true),
    PARSE_EXACT(TextParsers.class, "parseExact", Growth.UNKNOWN, true);

    /** How many bits the plain method needs, given its operands' bits. */
    private enum Growth {
        NONE,
        /** Any {@code long}, whatever the operands. */
        WORD,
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

    /** Whether it is cheap and safe to run on whatever lies under a NULL, provided that it cannot overflow. */
    public boolean takesAnyBits() {
        return !canFail && growth != Growth.WORD;
    }

    /** Whether it is safe, and quicker than a wrongly predicted branch, to run for a row that does not need it. */
    public boolean isCheap() {
        return takesAnyBits() && !isLongChain();
    }

    /** Whether it is many instructions that each wait for the last, so that rows overlap best in a loop of its own. */
    public boolean isLongChain() {
        return this == POWER || this == EXP || this == LN;
    }

    /** The signed bits that its work needs; the plain method serves up to 64. */
    public int bitsNeeded(int firstBits, int secondBits) {
        return switch (growth) {
            case NONE -> firstBits;
            case WORD -> Long.SIZE;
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
