package dev.anabranch.vector;

import static dev.anabranch.error.ErrorCategory.INVALID_VALUE;
import static dev.anabranch.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.testing.RandomForms;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class RowTest {
    private static final Schema SCHEMA = Schema.of(
            Column.notNull("id", Type.INT),
            Column.nullable("name", Type.VARCHAR),
            Column.nullable("price", Type.decimal(3, 1)));

    private final BatchBuffer buffer = new BatchBuffer(SCHEMA);
    private final RowWriter writer = new RowWriter(SCHEMA, SCHEMA, buffer);

    @Test
    void aRowOutlivesItsBatchAndChecksWhatIsAskedOfIt() {
        writer.setLong(0, 7).setLong(2, 125).endRow();
        Row row = new Row(SCHEMA, buffer.batch(), 0);
        buffer.clear();
        writer.set(0, 8).endRow();

        assertThat(row).hasToString("[7, NULL, 12.5]");
        assertThat(row.getLong("id")).isEqualTo(7);
        assertThat(row.getDouble("price")).isEqualTo(12.5);
        assertRefused(INVALID_VALUE, "is NULL", () -> row.getLong("name"));
        assertRefused(INVALID_VALUE, "gives a BigDecimal, not a String", () -> row.getString("price"));
    }

    @Test
    void aRefusedValueDropsItsRowAndNamesItsColumn() {
        assertRefused(
                INVALID_VALUE,
                "\"id\": it is NOT NULL",
                () -> writer.set(1, "lost").endRow());
        assertRefused(
                INVALID_VALUE,
                "\"id\": it was set twice",
                () -> writer.set(0, 1).set(0, 2));
        assertRefused(
                INVALID_VALUE,
                "\"price\": the long 1000",
                () -> writer.set(1, "lost").setLong(2, 1000));
        assertRefused(
                INVALID_VALUE, "\"price\": a double", () -> writer.set(0, 1).setDouble(2, 1));
        assertRefused(INVALID_VALUE, "\"id\": bytes", () -> writer.setBytes(0, new byte[1], 0, 1));
        writer.set(0, 3).set(1, "kept").endRow();

        assertThat(RandomForms.rowsOf(buffer.batch())).containsExactly(Arrays.asList(3, "kept", null));
    }
}
