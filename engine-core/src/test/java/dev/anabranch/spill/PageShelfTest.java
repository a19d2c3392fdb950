package dev.anabranch.spill;

import static dev.anabranch.testing.RandomForms.comparable;
import static dev.anabranch.testing.RandomForms.rowsOf;
import static dev.anabranch.testing.RandomValues.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.BatchBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageShelfTest {
    private final Random random = new Random(2);
    private final MemoryAccount memory = MemoryAccount.budget(1 << 26);
    private final RowCodec codec = new RowCodec();
    private SpillSpace space;
    private SpillAccount disk;
    private PageShelf shelf;

    @BeforeEach
    void open(@TempDir Path directory) {
        space = new SpillSpace(SpillDevice.filesIn(directory), 2, Long.MAX_VALUE);
        disk = space.newAccount(memory);
        shelf = new PageShelf(memory, disk);
    }

    @AfterEach
    void nothingLeaked() {
        shelf.close();
        assertThat(memory.usedBytes()).isZero();
        disk.close();
        assertThat(space.usedBytes()).isZero();
        space.close();
    }

    /** Packs some rows of a batch in random forms, perhaps through a list, and returns those that it took. */
    private List<List<Object>> packSome(long mostBytes) {
        List<List<Object>> rows = new RandomValues(random).rows(SCHEMA, 2 + random.nextInt(40));
        int[] list = random.nextBoolean()
                ? null
                : random.ints(rows.size(), 0, rows.size()).toArray();
        int taken = codec.pack(new RandomForms(random).batch(SCHEMA, rows), list, 1, rows.size() - 1, mostBytes);
        assertThat(taken).isPositive();
        assertThat(taken == 1 || codec.plainBytes() <= mostBytes).isTrue();
        return IntStream.rangeClosed(1, taken)
                .mapToObj(i -> rows.get(list == null ? i : list[i]))
                .toList();
    }

    @Test
    void pagesGiveTheSameRowsAndColumnsInMemoryAndOnDisk() {
        for (int round = 0; round < 60; round++) {
            List<List<Object>> expected = new ArrayList<>(packSome(random.nextInt(2_000)));
            PageShelf.Page page = shelf.add(codec, 8_000);
            for (List<List<Object>> more = packSome(1_000); page.append(codec); more = packSome(1_000)) {
                expected.addAll(more);
            }
            if (round % 2 == 1) {
                assertThat(shelf.spill()).isGreaterThanOrEqualTo(8_000);
                assertThat(shelf.spillableBytes()).isZero();
            }
            int first = random.nextInt(SCHEMA.size());
            BatchBuffer read = new BatchBuffer(Schema.of(SCHEMA.columns().subList(first, SCHEMA.size())));

            page.read(codec, first, read);

            assertThat(page.rowCount()).isEqualTo(expected.size());
            assertThat(comparable(rowsOf(read.batch())))
                    .isEqualTo(comparable(expected.stream()
                            .map(row -> row.subList(first, SCHEMA.size()))
                            .toList()));
            page.free();
        }
    }

    @Test
    void theOldestPageSpillsFirstAndTakesNoMoreRows() {
        packSome(100);
        PageShelf.Page oldest = shelf.add(codec, 50_000);
        PageShelf.Page newest = shelf.add(codec, 40_000);

        shelf.spill();

        assertThat(shelf.spillableBytes()).isEqualTo(40_000);
        assertThat(oldest.append(codec)).isFalse();
        assertThat(newest.append(codec)).isTrue();
        oldest.free();
    }
}
