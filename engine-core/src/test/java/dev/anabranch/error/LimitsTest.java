package dev.anabranch.error;

import static dev.anabranch.error.ErrorCategory.LIMIT_EXCEEDED;
import static dev.anabranch.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.VectorBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The limits on rows and values, which refuse before anything of that size is allocated. */
class LimitsTest {
    private static Schema columns(int count) {
        return Schema.of(IntStream.range(0, count)
                .mapToObj(i -> Column.notNull("c" + i, Type.INT))
                .toList());
    }

    @Test
    void aRowHasAtMostThreeThousandColumns() {
        assertThat(columns(3_000).size()).isEqualTo(3_000);
        assertRefused(LIMIT_EXCEEDED, "3000 columns in one row", () -> columns(3_001));
    }

    @Test
    void aValueOrAColumnThatIsTooLargeIsRefused() {
        VectorBuffer buffer = new VectorBuffer(Type.VARBINARY);

        assertRefused(LIMIT_EXCEEDED, "bytes in one value", () -> buffer.appendBytes(new byte[0], 0, (128 << 20) + 1));
        assertRefused(LIMIT_EXCEEDED, "bytes in one column of a batch", () -> buffer.bytes((1L << 30) + 1));
        assertThat(buffer.size()).isZero();
    }
}
