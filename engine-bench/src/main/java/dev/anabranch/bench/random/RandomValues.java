package dev.anabranch.bench.random;

import dev.anabranch.bench.harness.Dice;
import dev.anabranch.source.RowCursor;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.VectorBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values that collide often and reach the edges of their types, and the same values as SQL. */
public final class RandomValues {
    public static final List<Type> TYPES = List.of(
            Type.BOOLEAN,
            Type.INT,
            Type.BIGINT,
            Type.DOUBLE,
            Type.decimal(9, 2),
            Type.decimal(30, 4),
            Type.DATE,
            Type.TIMESTAMP,
            Type.VARCHAR,
            Type.VARBINARY);

    private static final List<String> PIECES =
            List.of("a", "b", "A", " ", "%", "_", "'", "é", "Ａ", "😀", "a long shared prefix ");

    /** Sums of the finite ones are exact, so they do not depend on the order of addition. */
    private static final List<Double> ODD_DOUBLES =
            List.of(-0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0x1p20);

    /** Text of a larger spread is long, so that a few thousand rows outgrow a small memory limit. */
    private static final int WIDE_SPREAD = 1_000;

    private static final int MOST_PADDING = 600;

    private RandomValues() {}

    /** One of about {@code spread} ordinary values or, if allowed, now and then an extreme one. */
    public static Object draw(Dice dice, Type type, int spread, boolean mayBeExtreme) {
        boolean extreme = mayBeExtreme && dice.oneIn(12);
        int small = dice.between(-spread / 3, spread);
        return switch (type.kind()) {
            case BOOLEAN -> dice.oneIn(2);
            case INT -> extreme ? dice.pick(List.of(Integer.MIN_VALUE, Integer.MAX_VALUE)) : small;
            case BIGINT -> extreme ? dice.pick(List.of(Long.MIN_VALUE, Long.MAX_VALUE, 1L << 32)) : (long) small;
            case DOUBLE -> extreme ? dice.pick(ODD_DOUBLES) : small / 2.0;
            case DECIMAL ->
                extreme
                        ? new BigDecimal(BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE), type.scale())
                                .multiply(BigDecimal.valueOf(small < 0 ? -1 : 1))
                        : BigDecimal.valueOf(small * 5L, 1).setScale(type.scale(), RoundingMode.DOWN);
            case DATE ->
                extreme
                        ? LocalDate.of(dice.pick(List.of(1600, 1969, 2400)), 12, 31)
                        : LocalDate.of(2024, 1, 31).plusDays(small * (spread > WIDE_SPREAD ? 1L : 29L));
            case TIMESTAMP ->
                ((LocalDate) draw(dice, Type.DATE, spread, mayBeExtreme))
                        .atStartOfDay()
                        .plusNanos(dice.below(3) * 43_199_999_999_000L);
            case VARCHAR -> text(dice, spread);
            case VARBINARY -> text(dice, spread).getBytes(StandardCharsets.UTF_8);
        };
    }

    private static String text(Dice dice, int spread) {
        StringBuilder text = new StringBuilder();
        for (int pieces = dice.below(spread < 10 ? 2 : 5); pieces > 0; pieces--) {
            text.append(dice.pick(PIECES));
        }
        if (spread > WIDE_SPREAD) {
            text.append(dice.below(spread)).append("-".repeat(dice.upTo(MOST_PADDING)));
        }
        return text.toString();
    }

    /** The engine's order of a key's values, for data that must be in the order that it declares. */
    public static Comparator<@Nullable Object> order(Type type, SortKey key) {
        Comparator<Object> ascending =
                (a, b) -> VectorBuffer.constant(type, a).compare(0, VectorBuffer.constant(type, b), 0);
        Comparator<Object> values = key.descending() ? ascending.reversed() : ascending;
        return key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values);
    }

    /** Values as a list that equals another if SQL would put them in one group. */
    static List<Object> asKey(Stream<? extends @Nullable Object> values) {
        return values.<Object>map(value -> value instanceof byte[] bytes
                        ? ByteBuffer.wrap(bytes)
                        : value instanceof Double number ? Double.valueOf(number + 0.0) : Optional.ofNullable(value))
                .toList();
    }

    /** A cursor over rows of Java values. */
    public static RowCursor cursor(Iterator<List<@Nullable Object>> rows) {
        return row -> {
            if (!rows.hasNext()) {
                return false;
            }
            List<@Nullable Object> values = rows.next();
            for (int i = 0; i < values.size(); i++) {
                row.set(i, values.get(i));
            }
            return true;
        };
    }

    static String sql(Type type, @Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return "unhex('" + HexFormat.of().formatHex(bytes) + "')";
        }
        String text = value instanceof LocalDateTime time
                ? time.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
                : JavaValues.format(value);
        return "CAST(" + (value == null ? "NULL" : "'" + text.replace("'", "''") + "'") + " AS " + type + ")";
    }
}
