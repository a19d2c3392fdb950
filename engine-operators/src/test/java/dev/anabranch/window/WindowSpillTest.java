package dev.anabranch.window;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.avg;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.min;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.function.WindowFrame.currentRow;
import static dev.anabranch.function.WindowFrame.following;
import static dev.anabranch.function.WindowFrame.preceding;
import static dev.anabranch.function.WindowFrame.range;
import static dev.anabranch.function.WindowFrame.rows;
import static dev.anabranch.function.WindowFrame.unboundedFollowing;
import static dev.anabranch.function.WindowFunctions.cumeDist;
import static dev.anabranch.function.WindowFunctions.denseRank;
import static dev.anabranch.function.WindowFunctions.firstValue;
import static dev.anabranch.function.WindowFunctions.lag;
import static dev.anabranch.function.WindowFunctions.lastValue;
import static dev.anabranch.function.WindowFunctions.lead;
import static dev.anabranch.function.WindowFunctions.ntile;
import static dev.anabranch.function.WindowFunctions.percentRank;
import static dev.anabranch.function.WindowFunctions.rank;
import static dev.anabranch.function.WindowFunctions.rowNumber;
import static dev.anabranch.function.WindowFunctions.windowed;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFrame;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows over the shuffled numbers below {@link #ROWS}, whose results follow from each row's number. */
class WindowSpillTest extends EngineFixture {
    private static final int ROWS = 36_000;
    private static final int LIMIT = 2 << 20;
    private static final String PAD = "x".repeat(150);
    private static final Schema SCHEMA = Schema.of(
            Column.notNull("n", Type.BIGINT),
            Column.notNull("part", Type.BIGINT),
            Column.notNull("k", Type.BIGINT),
            Column.notNull("t", Type.VARCHAR));

    /** Partitions and groups of peers are runs of numbers of these lengths. */
    private static Plan numbers(int partitionRows, int peers) {
        return Plan.scan(new GeneratedSource(SCHEMA, 9, ROWS / 9, (index, row) -> {
            long n = index * 1_000_003 % ROWS;
            row.setLong(0, n)
                    .setLong(1, n / partitionRows)
                    .setLong(2, n / peers)
                    .set(3, text(n));
        }));
    }

    private static String text(long n) {
        return PAD + (100_000 + n);
    }

    private static long sumBetween(long first, long last) {
        return (first + last) * (last - first + 1) / 2;
    }

    private static Plan withFunctions(Plan input, Window window, WindowFunction... functions) {
        WindowFunction[] named = new WindowFunction[functions.length];
        Arrays.setAll(named, i -> functions[i].as("f" + i));
        return input.window(window, named);
    }

    private static void assertResults(Iterator<Row> rows, BitSet seen, LongFunction<List<Object>> results) {
        rows.forEachRemaining(row -> {
            long n = (Long) row.get(0);
            List<Object> expected = new ArrayList<>(List.of(text(n)));
            expected.addAll(results.apply(n));
            if (seen.get((int) n) || !expected.equals(row.values().subList(3, 3 + expected.size()))) {
                throw new AssertionError(row + " is wrong or came twice; expected " + expected);
            }
            seen.set((int) n);
        });
        assertThat(seen.cardinality()).isEqualTo(ROWS);
    }

    private void assertSpilled(Plan plan, int lanes, LongFunction<List<Object>> results) {
        try (Query query = engine().start(plan, lanes(lanes).withBatchRows(100).withMemoryLimit(LIMIT))) {
            assertResults(query.rows().iterator(), new BitSet(), results);
            assertThat(node(query.profile(), "window").spilledBytes()).isGreaterThan(LIMIT);
            assertThat(query.profile().peakMemoryBytes()).isLessThanOrEqualTo(LIMIT);
        }
    }

    @ParameterizedTest
    @CsvSource({"36000, 3, 2", "36000, 12000, 3", "9000, 1, 1", "6, 2, 2"})
    void ranksAndMeasuresRangesAcrossBlocksOnDisk(int size, int peers, int lanes) {
        int reach = 2_000;
        Plan plan = withFunctions(
                numbers(size, peers),
                Window.partitionBy("part").orderBy(asc("k")),
                rank(),
                denseRank(),
                percentRank(),
                cumeDist(),
                windowed(sum("n")),
                windowed(count()).within(range(preceding(reach), following(1))),
                windowed(min("t")).within(range(currentRow(), unboundedFollowing())));

        assertSpilled(plan, lanes, n -> {
            long start = n - n % size;
            long firstPeer = n - n % peers;
            return row(
                    firstPeer - start + 1,
                    (n - start) / peers + 1,
                    (firstPeer - start) / (size - 1.0),
                    (firstPeer + peers - start) / (double) size,
                    sumBetween(start, firstPeer + peers - 1),
                    Math.min(start + size, firstPeer + 2L * peers) - Math.max(start, firstPeer - (long) reach * peers),
                    text(firstPeer));
        });
    }

    @ParameterizedTest
    @CsvSource({"36000, 2", "1200, 3"})
    void picksAndFoldsFarRowsOnDisk(int size, int lanes) {
        WindowFrame wide = rows(preceding(20_000), following(700));
        Plan plan = withFunctions(
                numbers(size, 1),
                Window.partitionBy("part").orderBy(asc("n")),
                rowNumber(),
                ntile(4),
                lag(col("t"), 1_000),
                lead(col("n"), 30_000, col("part")),
                firstValue("t").within(wide),
                lastValue("n").within(wide),
                windowed(max("t")).within(wide),
                windowed(avg("n")).within(wide),
                windowed(count("t")).within(rows(preceding(5), currentRow())));

        assertSpilled(plan, lanes, n -> {
            long place = n % size;
            long first = n - Math.min(place, 20_000);
            long last = n + Math.min(size - 1 - place, 700);
            return row(
                    place + 1,
                    place / (size / 4) + 1,
                    place < 1_000 ? null : text(n - 1_000),
                    place + 30_000 < size ? n + 30_000 : n / size,
                    text(first),
                    last,
                    text(last),
                    (first + last) / 2.0,
                    Math.min(place, 5) + 1);
        });
    }

    @Test
    void spillsAWindowOfAllRowsThatHasNoOrder() {
        Plan plan = withFunctions(numbers(1, 1), Window.allRows(), windowed(sum("n")), rank());
        assertSpilled(plan, 2, n -> row(sumBetween(0, ROWS - 1), 1L));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 6, ROWS})
    void spillsAggregatesOfWholePartitions(int size) {
        Plan plan = withFunctions(numbers(size, 1), Window.partitionBy("part"), windowed(sum("n")), windowed(max("t")));
        try (Query query = engine().start(plan, lanes(2).withBatchRows(100).withMemoryLimit(LIMIT))) {
            assertResults(query.rows().iterator(), new BitSet(), n -> {
                long last = n - n % size + size - 1;
                return row(sumBetween(n - n % size, last), text(last));
            });
            assertThat(node(query.profile(), "shared").spilledBytes()).isPositive();
        }
    }

    @Test
    void spillsBehindAPausedReaderWhenTheBudgetShrinks() {
        Plan plan = withFunctions(numbers(1, 1), Window.allRows().orderBy(asc("n")), windowed(sum("n")));
        try (Query query = engine().start(plan, lanes(2).withBatchRows(100))) {
            Iterator<Row> rows = query.rows().iterator();
            assertThat(rows.hasNext()).isTrue();
            awaitParked(query);
            assertThat(engine().memoryInUse()).isGreaterThan(2L * LIMIT);

            engine().setMemoryBudget(LIMIT);
            awaitUntil(() -> engine().memoryInUse() <= LIMIT);

            assertResults(rows, new BitSet(), n -> row(sumBetween(0, n)));
        }
    }
}
