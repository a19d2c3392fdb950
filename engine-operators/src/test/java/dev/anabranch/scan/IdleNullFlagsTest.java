package dev.anabranch.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdleNullFlagsTest {
    private static final int ROWS = 10_000;

    @ParameterizedTest
    @ValueSource(ints = {0, 4095, 4096, ROWS - 1})
    void flagsAreDroppedUntilTheFirstNull(int nullRow) {
        boolean[] flags = new boolean[3 * ROWS];
        flags[0] = true;
        flags[ROWS + nullRow] = true;
        Storage numbers = Storage.of(LongStream.range(0, flags.length).toArray());
        Batch all = Batch.of(flags.length, Vector.of(Type.BIGINT, numbers.withNulls(flags)));
        IdleNullFlags idle = new IdleNullFlags(1);

        Vector before = idle.dropFrom(all.slice(1, ROWS - 1)).column(0);
        assertThat(before.mayHaveNulls()).isFalse();
        assertThat(before.getLong(4)).isEqualTo(5);
        assertThat(idle.dropFrom(all.slice(ROWS, ROWS)).column(0).isNull(nullRow))
                .isTrue();
        assertThat(idle.dropFrom(all.slice(2 * ROWS, ROWS)).column(0).mayHaveNulls())
                .isTrue();
    }
}
