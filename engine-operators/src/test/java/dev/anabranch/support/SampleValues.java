package dev.anabranch.support;

import dev.anabranch.sample.ValueGenerator;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded values of every type, the awkward ones among them. */
public final class SampleValues {
    public static final Type NARROW_DECIMAL = Type.decimal(18, 2);
    public static final Type WIDE_DECIMAL = Type.decimal(38, 4);

    private SampleValues() {}

    public static List<Type> types() {
        return List.of(
                Type.BOOLEAN,
                Type.INT,
                Type.BIGINT,
                Type.DOUBLE,
                NARROW_DECIMAL,
                WIDE_DECIMAL,
                Type.DATE,
                Type.TIMESTAMP,
                Type.VARCHAR,
                Type.VARBINARY);
    }

    /** NULL, the type's extremes and {@code count} random values, which may repeat. */
    public static List<Object> pool(Type type, int count, Random random) {
        List<Object> pool = new ArrayList<>(extremes(type));
        pool.add(null);
        ValueGenerator values = new ValueGenerator(random);
        for (int i = 0; i < count; i++) {
            pool.add(values.value(type, random.nextInt(128)));
        }
        return pool;
    }

    public static Object pick(List<Object> pool, Random random) {
        return pool.get(random.nextInt(pool.size()));
    }

    private static List<Object> extremes(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> List.of(true, false);
            case INT -> List.of(Integer.MIN_VALUE, -1, 0, Integer.MAX_VALUE);
            case BIGINT -> List.of(Long.MIN_VALUE, Long.MIN_VALUE + 1, -1L, 0L, Long.MAX_VALUE - 1, Long.MAX_VALUE);
            case DOUBLE ->
                List.of(
                        0.0,
                        -0.0,
                        Double.NaN,
                        Double.longBitsToDouble(0xFFF8_0000_0000_0001L),
                        Double.NEGATIVE_INFINITY,
                        Double.POSITIVE_INFINITY,
                        Double.MIN_VALUE,
                        -Double.MAX_VALUE);
            case DECIMAL -> {
                BigInteger most = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
                BigInteger half = BigInteger.ONE.shiftLeft(63);
                yield Stream.of(BigInteger.ZERO, most, half.subtract(BigInteger.ONE), half, half.shiftLeft(1))
                        .filter(digits -> digits.compareTo(most) <= 0)
                        .flatMap(digits -> Stream.of(digits, digits.negate()))
                        .<Object>map(digits -> new BigDecimal(digits, type.scale()))
                        .toList();
            }
            case DATE -> List.of(LocalDate.ofEpochDay(Integer.MIN_VALUE), LocalDate.ofEpochDay(Integer.MAX_VALUE));
            case TIMESTAMP -> List.of(timestamp(Long.MIN_VALUE / 2), timestamp(-1), timestamp(Long.MAX_VALUE));
            case VARCHAR ->
                List.of(
                        "",
                        "\0",
                        "a",
                        "a\0",
                        "1234567",
                        "12345678",
                        "1234567\0",
                        "\uFF21",
                        "\uD83D\uDE00",
                        "é".repeat(700),
                        "é".repeat(700) + "z");
            case VARBINARY ->
                List.of(new byte[0], new byte[1], new byte[7], new byte[8], new byte[] {-1}, new byte[] {
                    -1, -1, -1, -1, -1, -1, -1, -1, -1
                });
        };
    }

    private static LocalDateTime timestamp(long micros) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1_000, ZoneOffset.UTC);
    }
}
