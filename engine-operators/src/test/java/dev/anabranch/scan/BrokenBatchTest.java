package dev.anabranch.scan;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.length;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.memory.WorkingMemory;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.RunMode;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Dictionary;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Offsets, codes and selections that point outside their arrays, or at the wrong part of them. */
class BrokenBatchTest extends EngineFixture {
    private static final int ROWS = 21;
    private static final Schema SCHEMA = Schema.of(Column.notNull("city", Type.VARCHAR));

    private static Plan totalLength(int rows, Vector column) {
        return Plan.scan(new HostSource(SCHEMA, request -> List.of(() -> HostSource.reading(Batch.of(rows, column)))))
                .aggregate(sum(length(col("city"))));
    }

    /** Values of two bytes each, but for one offset. */
    private static Storage text(int index, int offset) {
        int[] offsets = IntStream.rangeClosed(0, ROWS).map(i -> 2 * i).toArray();
        offsets[index] = offset;
        return Storage.ofBytes("ab".repeat(ROWS).getBytes(StandardCharsets.UTF_8), offsets);
    }

    private void assertRefused(Vector column, String problem) {
        for (RunMode mode : List.of(RunMode.SERIAL, RunMode.TWO_LANES_SMALL_BATCHES)) {
            assertFails(ErrorCategory.BROKEN_CONTRACT, () -> checked.rows(totalLength(ROWS, column), mode.options()))
                    .hasMessageContainingAll("the source host", "city", problem);
        }
    }

    @ParameterizedTest
    @CsvSource({"0, -1", "5, 13", "5, -2147483648", "14, 2147483647", "21, 39", "21, 43"})
    void offsetsMustRiseWithinTheirBytes(int index, int offset) {
        Storage broken = text(index, offset);

        assertRefused(Vector.of(Type.VARCHAR, broken), "offsets");
        assertRefused(Vector.of(Type.VARCHAR, broken.checkedOnce()), "offsets");
        assertRefused(Vector.of(new Dictionary(Type.VARCHAR, broken, ROWS), Storage.of(new byte[ROWS])), "offsets");
    }

    /** The dictionary has fewer entries than its storage, so a code just past its end would read a value. */
    @ParameterizedTest
    @EnumSource(names = {"INT8", "INT16", "INT32"})
    void codesMustLieInTheirDictionary(Form form) {
        Dictionary dictionary = new Dictionary(Type.VARCHAR, text(0, 0), 5);
        for (int row : new int[] {0, 7, 8, ROWS - 1}) {
            for (int code : new int[] {-128, -1, 4, 5, 127}) {
                int[] codes = new int[ROWS];
                codes[row] = code;
                Storage narrow = Storage.of(codes).copyAs(form, ROWS);
                for (Storage storage : List.of(narrow, narrow.checkedOnce())) {
                    Vector column = Vector.of(dictionary, storage);
                    if (code == 4) {
                        assertThat(checked.rows(totalLength(ROWS, column))).containsExactly(row(2L * ROWS));
                    } else {
                        assertRefused(column, "a code outside its dictionary of 5 entries");
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, ROWS})
    void aSelectionMustChooseRowsThatExist(int chosen) {
        int[] rows = new int[ROWS];
        rows[9] = chosen;
        Batch whole = Batch.of(ROWS, Vector.of(Type.VARCHAR, text(0, 0).withNulls(new boolean[ROWS])));

        assertRefused(new Selector().select(whole, rows, ROWS).column(0), "a row at position " + chosen);
    }

    @Test
    void aColumnMustHaveAVector() {
        assertRefused(null, "no vector");
    }

    @Test
    void aBatchOfLongValuesIsCutSoThatItsCopiesStaySmall() {
        int[] offsets = IntStream.rangeClosed(0, 200).map(i -> 50_000 * i).toArray();
        Vector column = Vector.of(Type.VARCHAR, Storage.ofBytes(new byte[offsets[200]], offsets));
        List<Integer> sizes = new ArrayList<>();
        Plan plan = Plan.scan(new HostSource(
                        SCHEMA, request -> List.of(() -> HostSource.reading(Batch.of(200, column)))))
                .apply(HostOperator.observing(batch -> sizes.add(batch.rowCount())))
                .aggregate(sum(length(col("city"))));

        assertThat(checked.rows(plan, lanes(1))).containsExactly(row(200L * 50_000));
        assertThat(sizes).allMatch(rows -> rows * 50_000 < WorkingMemory.FREE_BYTES);
    }
}
