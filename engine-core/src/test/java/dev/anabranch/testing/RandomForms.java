package dev.anabranch.testing;

import dev.anabranch.sample.FormGenerator;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/** Batches in a seeded mix of physical forms, and what it takes to compare their values. */
public final class RandomForms extends FormGenerator {
    public RandomForms(Random random) {
        super(Style.MIXED, random);
    }

    /** Rows in a shape whose {@code equals} looks into byte strings. */
    public static List<List<Object>> comparable(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream()
                        .map(value ->
                                value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value)
                        .toList())
                .toList();
    }

    /** The integer that stands for a value of a fixed-width type other than DOUBLE. */
    public static BigInteger digits(Object value) {
        return switch (value) {
            case Boolean truth -> truth ? BigInteger.ONE : BigInteger.ZERO;
            case LocalDate date -> BigInteger.valueOf(date.toEpochDay());
            case LocalDateTime time ->
                BigInteger.valueOf(time.toEpochSecond(ZoneOffset.UTC))
                        .multiply(BigInteger.valueOf(1_000_000))
                        .add(BigInteger.valueOf(time.getLong(ChronoField.MICRO_OF_SECOND)));
            default -> RandomValues.exact(value).unscaledValue();
        };
    }
}
