package dev.anabranch.error;

import static dev.anabranch.error.ErrorCategory.LIMIT_EXCEEDED;
import static dev.anabranch.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.type.Type;
import dev.anabranch.vector.VectorBuffer;
import org.junit.jupiter.api.Test;

/** The limits on rows and values, which refuse before anything of that size is allocated. */
class LimitsTest {
    @Test
    void aValueOrAColumnThatIsTooLargeIsRefused() {
        VectorBuffer buffer = new VectorBuffer(Type.VARBINARY);

        assertRefused(LIMIT_EXCEEDED, "bytes in one value", () -> buffer.appendBytes(new byte[0], 0, (128 << 20) + 1));
        assertRefused(LIMIT_EXCEEDED, "bytes in one column of a batch", () -> buffer.bytes((1L << 30) + 1));
        assertThat(buffer.size()).isZero();
    }
}
