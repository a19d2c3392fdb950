package dev.anabranch.type;

import static dev.anabranch.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.testing.RandomValues;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;

class Int128Test {
    private static final BigInteger MAX = BigInteger.ONE.shiftLeft(127).subtract(BigInteger.ONE);

    private interface Operation {
        void apply(Int128 out, long aHigh, long aLow, long bHigh, long bLow);
    }

    @Test
    void sumsAreExactOrRefused() {
        check(Int128::setSum, BigInteger::add);
    }

    @Test
    void differencesAreExactOrRefused() {
        check(Int128::setDifference, BigInteger::subtract);
    }

    @Test
    void productsAreExactOrRefused() {
        check(Int128::setProduct, BigInteger::multiply);
    }

    @Test
    void saturatedProductsStopAtTheEnds() {
        check(Int128::setSaturatedProduct, (a, b) -> a.multiply(b).min(MAX).max(MAX.not()));
    }

    private static void check(Operation operation, BinaryOperator<BigInteger> reference) {
        RandomValues values = new RandomValues(new Random(1));
        List<Integer> widths = List.of(0, 1, 31, 62, 63, 64, 65, 96, 126, 127);
        for (int i = 0; i < 3_000; i++) {
            BigInteger a = values.integer(values.pick(widths));
            BigInteger b = values.integer(values.pick(widths));
            BigInteger expected = reference.apply(a, b);
            Int128 out = new Int128();
            Runnable run = () -> operation.apply(
                    out,
                    a.shiftRight(64).longValue(),
                    a.longValue(),
                    b.shiftRight(64).longValue(),
                    b.longValue());
            if (expected.bitLength() < 128) {
                run.run();
                assertThat(Int128.toBigInteger(out.high(), out.low()))
                        .as("%s and %s", a, b)
                        .isEqualTo(expected);
            } else {
                assertRefused(ErrorCategory.OVERFLOW, "38 digits", run);
            }
        }
    }
}
