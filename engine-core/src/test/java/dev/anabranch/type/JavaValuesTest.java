package dev.anabranch.type;

import static dev.anabranch.error.ErrorCategory.INVALID_VALUE;
import static dev.anabranch.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.testing.RandomValues;
import dev.anabranch.vector.VectorBuffer;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JavaValuesTest {
    private static Object roundTrip(Type type, Object value) {
        return VectorBuffer.constant(type, value).get(0);
    }

    @Test
    void theEndsOfEachRangeFitAndTheNextValueDoesNot() {
        for (int step : new int[] {-1, 1}) {
            long lastInt = step < 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE;
            long lastLong = step < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
            LocalDate date = LocalDate.ofEpochDay(lastInt);
            LocalDateTime time = RandomValues.EPOCH.plus(lastLong, ChronoUnit.MICROS);
            BigDecimal decimal = new BigDecimal("9".repeat(38)).multiply(BigDecimal.valueOf(step));
            assertLast(Type.INT, (int) lastInt, lastInt + step);
            assertLast(Type.DATE, date, date.plusDays(step));
            assertLast(Type.TIMESTAMP, time, time.plusNanos(1000L * step));
            assertLast(Type.decimal(38, 0), decimal, decimal.add(BigDecimal.valueOf(step)));
        }
    }

    private static void assertLast(Type type, Object last, Object next) {
        assertThat(roundTrip(type, last)).isEqualTo(last);
        assertRefused(INVALID_VALUE, "does not fit " + type, () -> roundTrip(type, next));
    }

    @Test
    void nothingIsRoundedOnTheWayIn() {
        assertThat(roundTrip(Type.DOUBLE, 1L << 53)).isEqualTo(0x1p53);
        assertThat(roundTrip(Type.decimal(3, 1), new BigDecimal("1.500"))).isEqualTo(new BigDecimal("1.5"));
        assertRefused(INVALID_VALUE, "does not fit DOUBLE", () -> roundTrip(Type.DOUBLE, (1L << 53) + 1));
        assertRefused(INVALID_VALUE, "does not fit DOUBLE", () -> roundTrip(Type.DOUBLE, Long.MAX_VALUE));
        assertRefused(INVALID_VALUE, "does not fit", () -> roundTrip(Type.decimal(3, 1), new BigDecimal("1.55")));
        assertRefused(INVALID_VALUE, "microseconds", () -> roundTrip(Type.TIMESTAMP, RandomValues.EPOCH.plusNanos(1)));
        assertRefused(INVALID_VALUE, "INT cannot hold a value of the class Double", () -> roundTrip(Type.INT, 1.0));
    }

    @Test
    void textThatIsNotUnicodeIsRefused() {
        assertThat(roundTrip(Type.VARCHAR, "?\0\uD83D\uDE00")).isEqualTo("?\0\uD83D\uDE00");
        for (String broken : List.of("a\uD83D", "\uDE00b", "\uDE00\uD83D")) {
            assertRefused(INVALID_VALUE, "surrogate", () -> roundTrip(Type.VARCHAR, broken));
        }
    }

    @ParameterizedTest
    @CsvSource({"0,1,0", "0.00,2,2", "0E+50,1,0", "0.05,2,2", "-12.50,4,2", "1E+3,4,0"})
    void aDecimalLiteralHasJustItsDigits(BigDecimal value, int precision, int scale) {
        assertThat(JavaValues.typeOf(value)).isEqualTo(Type.decimal(precision, scale));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1E+38", "1E-39", "1E+2147483647", "1E-2147483647"})
    void aDecimalOfTooManyDigitsIsRefusedAtOnce(BigDecimal value) {
        assertRefused(INVALID_VALUE, "38 digits", () -> JavaValues.typeOf(value));
        assertRefused(INVALID_VALUE, "does not fit", () -> roundTrip(Type.decimal(38, 0), value));
    }

    @Test
    void aClassWithoutATypeIsRefusedWithThoseThatHaveOne() {
        assertRefused(INVALID_VALUE, "Character has no SQL type; use Boolean", () -> JavaValues.typeOf('x'));
    }
}
