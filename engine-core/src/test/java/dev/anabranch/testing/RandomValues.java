package dev.anabranch.testing;

import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded Java values of every type that favour the edges, and the order that the manual gives them. */
public final class RandomValues {
    public static final List<Type> TYPES = List.of(
            Type.BOOLEAN,
            Type.INT,
            Type.BIGINT,
            Type.DOUBLE,
            Type.decimal(4, 2),
            Type.decimal(18, 0),
            Type.decimal(18, 9),
            Type.decimal(19, 3),
            Type.decimal(38, 0),
            Type.decimal(38, 10),
            Type.decimal(38, 38),
            Type.DATE,
            Type.TIMESTAMP,
            Type.VARCHAR,
            Type.VARBINARY);

    /** A nullable column of each type. */
    public static final Schema SCHEMA = Schema.of(IntStream.range(0, TYPES.size())
            .mapToObj(i -> Column.nullable("c" + i, TYPES.get(i)))
            .toList());

    public static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

    private static final List<Double> DOUBLES = List.of(
            0.0,
            -0.0,
            Double.NaN,
            Double.longBitsToDouble(0xFFF8_0000_0000_0001L),
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.MAX_VALUE,
            Double.MIN_VALUE,
            0x1p63,
            -0x1p63,
            0.5,
            -2.5,
            1.005,
            0.1,
            1e20);
    private static final List<String> PIECES = List.of("a", "b", "\0", "é", "\uFF21", "\uD83D\uDE00", "'", "prefix-");

    private final Random random;

    public RandomValues(Random random) {
        this.random = random;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Rows in which each column has its own largest size and share of NULLs. */
    public List<List<Object>> rows(Schema schema, int count) {
        List<List<Object>> rows =
                Stream.<List<Object>>generate(ArrayList::new).limit(count).toList();
        for (Column column : schema.columns()) {
            int bits = pick(List.of(2, 2, 7, 15, 31, 63, 127));
            int nullsInTen = column.isNullable() ? pick(List.of(0, 0, 2, 5)) : 0;
            for (List<Object> row : rows) {
                row.add(random.nextInt(10) < nullsInTen ? null : value(column.type(), bits));
            }
        }
        return rows;
    }

    /** A value whose magnitude has at most so many bits. */
    public Object value(Type type, int bits) {
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case INT -> integer(Math.min(bits, 31)).intValueExact();
            case BIGINT -> integer(Math.min(bits, 63)).longValueExact();
            case DOUBLE ->
                bits > 15 && random.nextBoolean()
                        ? pick(DOUBLES)
                        : Double.valueOf(integer(bits).doubleValue() / 8);
            case DECIMAL -> {
                BigInteger most = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
                yield new BigDecimal(
                        integer(Math.min(bits, most.bitLength())).min(most).max(most.negate()), type.scale());
            }
            case DATE -> LocalDate.ofEpochDay(integer(Math.min(bits, 31)).longValueExact());
            case TIMESTAMP -> EPOCH.plus(integer(Math.min(bits, 63)).longValueExact(), ChronoUnit.MICROS);
            case VARCHAR -> text(bits);
            case VARBINARY -> text(bits).getBytes(StandardCharsets.UTF_16LE);
        };
    }

    /** An integer from {@code -2^bits} to {@code 2^bits - 1}. */
    public BigInteger integer(int bits) {
        BigInteger magnitude = switch (random.nextInt(4)) {
            case 0 -> BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            case 1 -> new BigInteger(bits, random);
            default -> new BigInteger(random.nextInt(bits + 1), random);
        };
        return random.nextBoolean() ? magnitude : magnitude.not();
    }

    private String text(int bits) {
        return Stream.generate(() -> pick(PIECES))
                .limit(random.nextInt(Math.min(bits, 6)))
                .collect(Collectors.joining());
    }

    public static BigDecimal exact(Object number) {
        return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(((Number) number).longValue());
    }

    /** Compares values that are not NULL and have a common type. */
    public static int compare(Object a, Object b) {
        if (a instanceof Boolean truth) {
            return truth.compareTo((Boolean) b);
        } else if (a instanceof String text) {
            return Arrays.compare(
                    text.codePoints().toArray(), ((String) b).codePoints().toArray());
        } else if (a instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes).compareTo(HexFormat.of().formatHex((byte[]) b));
        } else if (a instanceof Double || b instanceof Double) {
            double left = ((Number) a).doubleValue();
            double right = ((Number) b).doubleValue();
            return left == right ? 0 : Double.compare(left, right);
        }
        return a instanceof Number ? exact(a).compareTo(exact(b)) : time(a).compareTo(time(b));
    }

    public static LocalDateTime time(Object value) {
        return value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
    }

    public static Comparator<List<Object>> order(Schema schema, List<SortKey> keys) {
        return keys.stream()
                .map(key -> order(schema.indexOf(key.column()), key))
                .reduce(Comparator::thenComparing)
                .orElseThrow();
    }

    private static Comparator<List<Object>> order(int column, SortKey key) {
        Comparator<Object> ascending = RandomValues::compare;
        Comparator<Object> values = key.descending() ? ascending.reversed() : ascending;
        return Comparator.comparing(
                row -> row.get(column),
                key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
}
