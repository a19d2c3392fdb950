package dev.anabranch.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordPackerTest {
    @ParameterizedTest
    @CsvSource({
        "7, 7, 0",
        "1000, 1127, 1",
        "1000, 872, 1",
        "1000, 1128, 2",
        "1000, 871, 2",
        "-5, 32762, 2",
        "-5, 32763, 3",
        "0, -1, 1",
        "0, 8388607, 3",
        "0, 8388608, 4",
        "1, -2147483647, 4",
        "1, -2147483648, 5",
        "0, 549755813888, 6",
        "0, -36028797018963968, 7",
        "0, 36028797018963968, 8",
        "0, -9223372036854775808, 8",
        "9223372036854775807, -9223372036854775808, 1"
    })
    void takesTheFewestBytesThatGiveTheWordsBack(long first, long second, int bytesPerWord) {
        long[] words = {first, second, first};
        ByteBuffer page = ByteBuffer.allocate(64).order(ByteOrder.nativeOrder()).put((byte) 1);

        WordPacker.pack(words, words.length, page);
        assertThat(page.position()).isEqualTo(1 + WordPacker.HEADER_BYTES + words.length * bytesPerWord);

        long[] read = new long[words.length];
        WordPacker.unpack(page.flip().position(1), read, 0, read.length);
        assertThat(read).containsExactly(words);
        assertThat(page.hasRemaining()).isFalse();
    }
}
