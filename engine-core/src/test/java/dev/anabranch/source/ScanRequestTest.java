package dev.anabranch.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.Refusals;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.VectorBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ScanRequestTest {
    private static final Schema TABLE =
            Schema.of(Column.notNull("unwanted", Type.VARCHAR), Column.notNull("id", Type.INT));
    private static final ScanRequest REQUEST = new ScanRequest(TABLE, TABLE.retain(Set.of("id")), List.of(), 2);

    @Test
    void aCursorGivesBatchesOfTheWantedColumnsWithoutTheRowThatItAbandoned() {
        AtomicInteger ids = new AtomicInteger();
        try (SplitReader reader = REQUEST.readRows(row -> {
            row.set(0, "x").setLong(1, ids.incrementAndGet());
            return ids.get() <= 3;
        })) {
            assertThat(RandomForms.rowsOf(reader.next())).containsExactly(List.of(1), List.of(2));
            assertThat(RandomForms.rowsOf(reader.next())).containsExactly(List.of(3));
            assertThat(reader.next()).isNull();
        }
    }

    @Test
    void aBatchThatLacksColumnsOfTheTableIsRefused() {
        Batch narrow = Batch.of(1, VectorBuffer.constant(Type.INT, 1));
        Refusals.assertRefused(ErrorCategory.BROKEN_CONTRACT, "[unwanted, id]", () -> REQUEST.readBatch(narrow));
    }
}
