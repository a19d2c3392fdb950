package dev.anabranch.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TextCopyTest {
    @Test
    void everyLengthIsCopiedUpToTheEndOfEitherArrayAndEarlierBytesStay() {
        Random random = new Random(1);
        byte[] source = new byte[40];
        random.nextBytes(source);
        for (int start = 0; start <= source.length; start++) {
            for (int length = 0; start + length <= source.length; length++) {
                for (int spare : new int[] {0, 7, 32}) {
                    byte[] target = new byte[3 + length + spare];
                    byte[] expected = new byte[3 + length];
                    System.arraycopy(source, start, expected, 3, length);

                    TextCopy.append(source, start, target, 3, length);

                    assertThat(Arrays.copyOf(target, expected.length)).isEqualTo(expected);
                }
            }
        }
    }
}
