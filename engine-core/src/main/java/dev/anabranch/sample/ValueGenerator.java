package dev.anabranch.sample;

import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Seeded Java values of every type, which favour the edges. */
public class ValueGenerator {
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

    public ValueGenerator(Random random) {
        this.random = random;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Rows in which each column has its own largest size and share of NULLs. */
    public List<List<@Nullable Object>> rows(Schema schema, int count) {
        return rows(schema, count, Integer.MAX_VALUE);
    }

    /** The same, with magnitudes of at most so many bits. */
    public List<List<@Nullable Object>> rows(Schema schema, int count, int mostBits) {
        List<List<@Nullable Object>> rows = Stream.<List<@Nullable Object>>generate(ArrayList::new)
                .limit(count)
                .toList();
        for (Column column : schema.columns()) {
            int bits = Math.min(mostBits, pick(List.of(2, 2, 7, 15, 31, 63, 127)));
            int nullsInTen = column.isNullable() ? pick(List.of(0, 0, 2, 5)) : 0;
            for (List<@Nullable Object> row : rows) {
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
            case TIMESTAMP ->
                LocalDate.EPOCH.atStartOfDay().plus(integer(Math.min(bits, 63)).longValueExact(), ChronoUnit.MICROS);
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
                .limit(random.nextInt(Math.max(1, Math.min(bits, 6))))
                .collect(Collectors.joining());
    }
}
