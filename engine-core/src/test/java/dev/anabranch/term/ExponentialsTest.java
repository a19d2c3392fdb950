package dev.anabranch.term;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExponentialsTest {
    private static final MathContext DIGITS = new MathContext(40);
    private static final double MOST_ERROR_ULPS = 0.6;

    private final SplittableRandom random = new SplittableRandom(1);

    /** By the series for a small fraction of the exponent, squared again and again. */
    private static BigDecimal exactExp(double x) {
        int halvings = 16;
        BigDecimal small = new BigDecimal(Math.scalb(x, -halvings));
        BigDecimal sum = BigDecimal.ONE;
        for (int n = 15; n > 0; n--) {
            sum = BigDecimal.ONE.add(sum.multiply(small).divide(BigDecimal.valueOf(n), DIGITS), DIGITS);
        }
        return sum.pow(1 << halvings, DIGITS);
    }

    @Test
    void anExponentialIsNearlyTheNearestDouble() {
        for (int i = 0; i < 10_000; i++) {
            double x = Math.scalb(random.nextDouble(-699, 699), i % 2 == 0 ? 0 : -random.nextInt(30));
            double result = Exponentials.exp(x);

            assertThat(exactExp(x)
                            .subtract(new BigDecimal(result))
                            .divide(new BigDecimal(Math.ulp(result)), DIGITS)
                            .doubleValue())
                    .as("exp(%s)", x)
                    .isCloseTo(0, within(MOST_ERROR_ULPS));
        }
    }

    @Test
    void aLogarithmIsNearlyTheNearestDouble() {
        for (int i = 0; i < 15_000; i++) {
            double x = i % 3 == 0
                    ? 1 + Math.scalb(random.nextDouble(-0.5, 1), -random.nextInt(i % 2 == 0 ? 8 : 45))
                    : Math.scalb(
                            random.nextDouble(1, 2), i % 3 == 1 ? random.nextInt(-2, 2) : random.nextInt(-1022, 1023));
            double result = Exponentials.ln(x);
            // A small error in a logarithm is the relative error of its exponential.
            double error = exactExp(result)
                    .divide(new BigDecimal(x), DIGITS)
                    .subtract(BigDecimal.ONE)
                    .doubleValue();

            assertThat(error / Math.ulp(result)).as("ln(%s)", x).isCloseTo(0, within(MOST_ERROR_ULPS));
        }
    }

    @ParameterizedTest
    @ValueSource(
            doubles = {
                0,
                -0.0,
                1,
                -1,
                2,
                10,
                709.7,
                710,
                -745,
                -746,
                Double.MIN_VALUE,
                Double.MIN_NORMAL,
                Double.MAX_VALUE,
                Double.NaN,
                Double.POSITIVE_INFINITY,
                Double.NEGATIVE_INFINITY
            })
    void landmarksAndExtremesGiveWhatTheJdkGives(Double x) {
        assertThat((Object) Exponentials.exp(x)).isEqualTo(x == 1 ? Math.E : Math.exp(x));
        assertThat((Object) Exponentials.ln(x)).isEqualTo(Math.log(x));
    }
}
