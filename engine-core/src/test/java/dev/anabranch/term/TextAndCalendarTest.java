package dev.anabranch.term;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.testing.Refusals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The conversions that are written out for speed, against the JDK's. */
class TextAndCalendarTest {
    private final SplittableRandom random = new SplittableRandom(1);

    private static String printed(Consumer<TextSlot> print) {
        TextSlot slot = new TextSlot();
        print.accept(slot);
        return new String(slot.bytes(), slot.start(), slot.end() - slot.start(), StandardCharsets.UTF_8);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private double everydayDouble() {
        double near = switch (random.nextInt(4)) {
            case 0 -> Math.scalb(1.0, random.nextInt(-22, 52));
            case 1 -> Double.parseDouble("1e" + random.nextInt(-7, 17));
            case 2 -> Double.parseDouble(random.nextInt(1_000_000) + "e" + random.nextInt(-12, 10));
            default -> Math.scalb(1 + random.nextDouble(), random.nextInt(-22, 52));
        };
        return near + random.nextInt(-2, 3) * Math.ulp(near);
    }

    @Test
    void aDoubleIsPrintedWithTheFewestRoundedDigitsThatReadBack() {
        for (int i = 0; i < 30_000; i++) {
            double value = everydayDouble();
            BigDecimal fewest = IntStream.rangeClosed(1, 17)
                    .mapToObj(digits -> new BigDecimal(value).round(new MathContext(digits, RoundingMode.HALF_EVEN)))
                    .filter(rounded -> rounded.doubleValue() == value)
                    .findFirst()
                    .orElseThrow();

            assertThat(new BigDecimal(printed(out -> TextFormats.printDouble(out, value))))
                    .isEqualByComparingTo(fewest);
        }
    }

    @Test
    void digitsGiveTheNearestDoubleAndTheRoundedDecimal() {
        for (int i = 0; i < 50_000; i++) {
            BigDecimal number = i % 2 == 0
                    ? BigDecimal.valueOf(random.nextLong() >> random.nextInt(i % 4 == 0 ? 12 : 64), random.nextInt(25))
                    : halfwayBetweenDoubles()
                            .round(new MathContext(18, i % 4 == 1 ? RoundingMode.UP : RoundingMode.DOWN));
            byte[] text = bytes(number.toPlainString());
            long unscaled = number.unscaledValue().longValueExact();

            assertThat(TextParsers.parseDouble(text, 0, text.length)).isEqualTo(Double.parseDouble(number.toString()));
            if (number.scale() >= 0 && number.abs().doubleValue() < 1e15) {
                assertThat(DoubleMath.toDouble(unscaled, number.scale()))
                        .isEqualTo(Double.parseDouble(number.toString()));
                assertThat(printed(out -> TextFormats.printExact(out, unscaled, number.scale())))
                        .isEqualTo(number.toPlainString());
                assertThat(BigDecimal.valueOf(TextParsers.parseExactChecked(text, 0, text.length, 3), 3))
                        .isEqualTo(number.setScale(3, RoundingMode.HALF_UP));
            }
        }
    }

    @Test
    void numbersOfEveryLengthArePrintedAtEveryScale() {
        for (int digits = 0; digits <= 18; digits++) {
            long power = ExactMath.powerOfTen(digits);
            for (long number :
                    new long[] {power - 1, power, -power, 9 * power + random.nextLong(power) / 5, Long.MIN_VALUE}) {
                for (int scale = 0; scale <= 38; scale++) {
                    BigDecimal value = BigDecimal.valueOf(number, scale);
                    assertThat(printed(out -> TextFormats.printExact(out, number, value.scale())))
                            .isEqualTo(value.toPlainString());
                }
            }
        }
    }

    @Test
    void codePointsAreCountedAndSkippedAcrossWords() {
        int[] alphabet = "aé川😀".codePoints().toArray();
        for (int i = 0; i < 3_000; i++) {
            int[] codePoints = random.ints(random.nextInt(40), 0, 1 + i % 4)
                    .map(pick -> alphabet[pick])
                    .toArray();
            int skipped = random.nextInt(45);
            String value = new String(codePoints, 0, codePoints.length);
            byte[] text = bytes("é" + value + "川".repeat(i % 5));
            int end = 2 + bytes(value).length;

            assertThat(Utf8.count(text, 2, end)).isEqualTo(codePoints.length);
            assertThat(Utf8.forward(text, 2, end, skipped))
                    .isEqualTo(2 + bytes(new String(codePoints, 0, Math.min(skipped, codePoints.length))).length);
        }
    }

    private BigDecimal halfwayBetweenDoubles() {
        double value = everydayDouble();
        return new BigDecimal(value).add(new BigDecimal(Math.ulp(value) / 2));
    }

    @Test
    void aRemainderOfDoublesIsExact() {
        for (int i = 0; i < 50_000; i++) {
            double divisor = everydayDouble() * (i % 3 - 0.5);
            double dividend = i % 2 == 0 ? -everydayDouble() : divisor * random.nextInt(1000);
            if (divisor != 0) {
                assertThat((Double) DoubleMath.remainder(dividend, divisor)).isEqualTo((Double) (dividend % divisor));
            }
        }
    }

    @Test
    void everyDayOfACycleAndFarOnesHaveTheCalendarsFieldsAndText() {
        LongStream far = LongStream.concat(
                random.longs(5_000, Integer.MIN_VALUE, Integer.MAX_VALUE),
                LongStream.of(Integer.MIN_VALUE, Integer.MAX_VALUE));
        LongStream.concat(LongStream.rangeClosed(-50_000, -50_000 + 146_097), far)
                .forEach(day -> {
                    LocalDate date = LocalDate.ofEpochDay(day);
                    byte[] text = bytes(date.toString());
                    int[] fields = {
                        date.getDayOfYear(),
                        date.getDayOfWeek().getValue(),
                        date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
                        date.get(IsoFields.WEEK_BASED_YEAR)
                    };

                    assertThat(fields).isEqualTo(new int[] {
                        (int) TimeFields.dayOfYear(day),
                        (int) TimeFields.isoDayOfWeek(day),
                        (int) TimeFields.isoWeek(day),
                        (int) TimeFields.isoYear(day)
                    });
                    assertThat(printed(out -> TextFormats.printDate(out, day))).isEqualTo(date.toString());
                    assertThat(TimeParsers.parseDate(text, 0, text.length)).isEqualTo(day);
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-",
                "--",
                "1-1",
                "-1-1",
                "+-1-1",
                "1-1-",
                "1--1",
                "1-1-1-1",
                "1-001-1",
                "1-1-001",
                "1-0-1",
                "1-13-1",
                "2023-02-29",
                "1-4-31",
                "1234567890-1-1",
                "1-1-1T",
                "1-1-1  10:00",
                "1-1-1 1:00",
                "1-1-1 10",
                "1-1-1 24:00",
                "1-1-1 10:60",
                "1-1-1 10:00:",
                "1-1-1 10:00:0",
                "1-1-1 10:00:60",
                "1-1-1 10:00.5",
                "1-1-1 10:00:00,5",
                "1-1-1 10:00:00.1234567890",
                "1-1-1 10:00:00Z",
                "1-1-é"
            })
    void textThatIsNoTimeIsRefused(String text) {
        Refusals.assertRefused(
                ErrorCategory.INVALID_VALUE,
                "is not a TIMESTAMP",
                () -> TimeParsers.parseTimestamp(bytes(text), 0, bytes(text).length));
    }
}
