package dev.anabranch.convert;

import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.table.Tables;
import dev.anabranch.type.SortKey;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tables from records and arrays, and results as records and text. */
class ConversionTest extends EngineFixture {
    private record Everything(
            boolean flag,
            byte tiny,
            short small,
            Integer whole,
            long large,
            float single,
            Double precise,
            BigDecimal price,
            LocalDate day,
            LocalDateTime at,
            String text,
            DayOfWeek weekday) {}

    private record Count(int rowCount) {
        Count {
            if (rowCount < 0) {
                throw new IllegalStateException("negative");
            }
        }
    }

    private <R extends Record> List<R> read(Plan plan, Class<R> type) {
        try (Query query = engine().start(plan)) {
            return query.toList(type);
        }
    }

    private static Plan column(String name, Object array) {
        return Plan.scan(Tables.ofArrays(List.of(name), array));
    }

    @Test
    void recordsOfEveryKindOfComponentComeBackEqual() {
        List<Everything> records = List.of(
                new Everything(
                        true,
                        Byte.MIN_VALUE,
                        Short.MAX_VALUE,
                        7,
                        Long.MIN_VALUE,
                        0.1f,
                        Double.NaN,
                        new BigDecimal("-12.50"),
                        LocalDate.of(2026, 2, 28),
                        LocalDateTime.of(1969, 1, 1, 2, 3),
                        "é\n",
                        DayOfWeek.MONDAY),
                new Everything(false, (byte) 0, (short) 0, null, 0, 0, null, null, null, null, null, null));
        MemoryTable table = Tables.of(records);

        assertThat(table.name()).isEqualTo("Everything");
        assertThat(table.schema().toString())
                .contains("small INT NOT NULL, whole INT, ", "price DECIMAL(4,2)", "weekday VARCHAR");
        assertThat(read(Plan.scan(table), Everything.class)).isEqualTo(records);
        assertThat(read(Plan.scan(Tables.of(Everything.class, List.of())), Everything.class))
                .isEmpty();
    }

    @Test
    void arraysBecomeColumnsAndDecimalsGetTheDigitsThatAllNeed() {
        MemoryTable table = Tables.ofArrays(
                List.of("a", "b", "c", "d", "e", "f"),
                new int[] {1, 2},
                new long[] {3, 4},
                new double[] {0.5, 1},
                new boolean[] {true, false},
                new String[] {"x", null},
                new BigDecimal[] {new BigDecimal("1E+3"), new BigDecimal("0.25")});

        assertSequence(
                Plan.scan(table).orderBy(SortKey.asc("a")),
                List.of(
                        row(1, 3L, 0.5, true, "x", new BigDecimal("1000.00")),
                        row(2, 4L, 1.0, false, null, new BigDecimal("0.25"))));
    }

    @Test
    void whatCannotBecomeATableIsRefused() {
        record Event(Instant at) {}
        Map.<String, Runnable>of(
                        "name its record class", () -> Tables.of(List.of()),
                        "no column can hold at, a java.time.Instant",
                                () -> Tables.of(List.of(new Event(Instant.EPOCH))),
                        "among records of Count there is Event",
                                () -> Tables.of(List.of(new Count(1), new Event(null))),
                        "among records of Count there is null",
                                () -> Tables.of(Count.class, Collections.singletonList(null)),
                        "differ in length: [1, 2]", () -> Tables.ofArrays(List.of("a", "b"), new int[1], new int[2]),
                        "need one array each", () -> Tables.ofArrays(List.of("a"), "text"))
                .forEach((message, action) ->
                        assertFails(ErrorCategory.INVALID_VALUE, action::run).hasMessageContaining(message));
    }

    @Test
    void aComponentTakesItsColumnWhateverTheCaseAndAnyNumberThatFits() {
        Plan total = column("n", new long[] {2, 3}).aggregate(sum("n").as("other"), sum("n").as("ROW_COUNT"));
        assertThat(read(total, Count.class)).containsExactly(new Count(5));
    }

    @Test
    void whatARecordCannotTakeIsRefused() {
        Map.of(
                        "Count.rowCount has no column among [n]", column("n", new int[0]),
                        "could be any of [row_count, ROWCOUNT]",
                                Plan.scan(Tables.ofArrays(List.of("row_count", "ROWCOUNT"), new int[0], new int[0])),
                        "cannot take the column rowCount DOUBLE", column("rowCount", new double[0]),
                        "cannot take 4294967296", column("rowCount", new long[] {1L << 32}),
                        "cannot take a NULL", column("rowCount", new Integer[1]))
                .forEach((message, plan) -> assertFails(ErrorCategory.INVALID_VALUE, () -> read(plan, Count.class))
                        .hasMessageContaining(message));
        assertThatThrownBy(() -> read(column("rowCount", new int[] {-1}), Count.class))
                .hasMessage("negative");
    }

    @Test
    void textIsAlignedAndKeepsEachRowOnItsLine() {
        MemoryTable table = Tables.ofArrays(
                List.of("name", "n", "note"), new String[] {"two\nlines", null}, new long[] {5, -1234}, new String[] {
                    "\033[2J", "ok"
                });
        try (Query query = engine().start(Plan.scan(table))) {
            assertThat(query.toText()).isEqualTo("""
                    name            n  note
                    ----------  -----  ---------
                    two\\nlines      5  \\u001b[2J
                    NULL        -1234  ok""");
        }
    }
}
