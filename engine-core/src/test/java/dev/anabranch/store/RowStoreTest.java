package dev.anabranch.store;

import static dev.anabranch.testing.RandomForms.comparable;
import static dev.anabranch.testing.RandomForms.rowsOf;
import static dev.anabranch.testing.RandomValues.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.Limits;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.spill.SpillAccount;
import dev.anabranch.spill.SpillDevice;
import dev.anabranch.spill.SpillSpace;
import dev.anabranch.spill.Spiller;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowStoreTest {
    private final Random random = new Random(1);
    private final RandomValues values = new RandomValues(random);
    private final RandomForms forms = new RandomForms(random);
    private final MemoryAccount memory = MemoryAccount.budget(64 << 20);

    @AfterEach
    void nothingLeaked() {
        assertThat(memory.usedBytes()).isZero();
    }

    private static List<List<Object>> readAll(RowStore store) {
        RowReader reader = new RowReader(store.layout(), 100);
        List<List<Object>> rows = new ArrayList<>();
        for (Batch batch = reader.readFrom(store, 0);
                batch != null;
                batch = reader.readFrom(store, reader.positionAfter())) {
            rows.addAll(rowsOf(batch));
        }
        return rows;
    }

    private void assertRoundTrip(Schema schema, List<List<Object>> rows) {
        RowLayout layout = new RowLayout(schema);
        RowStore store = new RowStore(layout, memory);
        RowStore other = new RowStore(layout, memory);
        Batch batch = forms.batch(schema, rows);
        int half = rows.size() / 2;
        store.append(batch, null, 0, half);
        other.append(batch, null, half, rows.size() - half);
        store.absorb(other);
        assertThat(comparable(readAll(store))).isEqualTo(comparable(rows));
        store.clear();
    }

    @Test
    void rowsOfEveryTypeComeBackAcrossPages() {
        for (int count : new int[] {0, 1, 7, 30, 2_000}) {
            assertRoundTrip(SCHEMA, values.rows(SCHEMA, count));
        }
    }

    @Test
    void theWidestRowComesBack() {
        Schema widest = Schema.of(IntStream.range(0, Limits.COLUMNS.most())
                .mapToObj(i -> Column.nullable("c" + i, Type.decimal(38, 0)))
                .toList());
        assertRoundTrip(widest, values.rows(widest, 5));
    }

    @Test
    void textOfAnyLengthComesBack() {
        assertRoundTrip(
                Schema.of(Column.notNull("text", Type.VARCHAR)),
                IntStream.of(0, 1, 256, 8_192, 8_193, 0, 65_536, 300_000, 5)
                        .mapToObj(length -> List.<Object>of("x".repeat(length)))
                        .toList());
    }

    @Test
    void aQueueKeepsItsOrderWhateverIsSpilled(@TempDir Path directory) {
        RowLayout layout = new RowLayout(SCHEMA);
        RowQueue queue = new RowQueue(layout, memory);
        RowReader reader = new RowReader(layout, 16);
        List<List<Object>> added = new ArrayList<>();
        List<List<Object>> polled = new ArrayList<>();
        try (SpillSpace space = new SpillSpace(SpillDevice.filesIn(directory), 2, Long.MAX_VALUE);
                SpillAccount account = space.newAccount(memory)) {
            Spiller spiller = account.newSpiller();
            for (int step = 0; step < 300 || polled.size() < added.size(); step++) {
                switch (step < 300 ? random.nextInt(3) : 2) {
                    case 0 -> {
                        List<List<Object>> rows = values.rows(SCHEMA, random.nextInt(40));
                        queue.add(forms.batch(SCHEMA, rows), null, 0, rows.size());
                        added.addAll(rows);
                    }
                    case 1 -> queue.spill(reader, spiller);
                    default -> {
                        Batch batch = queue.poll(reader, spiller);
                        assertThat(batch == null).isEqualTo(polled.size() == added.size());
                        polled.addAll(batch == null ? List.of() : rowsOf(batch));
                    }
                }
            }
            assertThat(account.pagesWritten()).isPositive();
        }
        assertThat(comparable(polled)).isEqualTo(comparable(added));
    }
}
