package dev.anabranch.vector;

import static dev.anabranch.testing.RandomForms.comparable;
import static dev.anabranch.testing.RandomForms.rowsOf;
import static dev.anabranch.testing.RandomValues.SCHEMA;
import static dev.anabranch.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VectorTest {
    private final Random random = new Random(1);
    private final RandomValues values = new RandomValues(random);
    private final RandomForms forms = new RandomForms(random);

    @Test
    void slicesAndSelectionsOfAnyFormShowTheChosenRows() {
        List<Selector> selectors = List.of(new Selector(), new Selector(), new Selector());
        for (int round = 0; round < 100; round++) {
            List<List<Object>> rows = values.rows(SCHEMA, 20);
            Batch view = forms.batch(SCHEMA, rows);
            for (Selector selector : selectors) {
                if (random.nextBoolean()) {
                    int from = random.nextInt(rows.size());
                    view = view.slice(from, rows.size() - from);
                    rows = rows.subList(from, rows.size());
                } else {
                    int[] chosen =
                            random.ints(1 + random.nextInt(30), 0, rows.size()).toArray();
                    view = selector.select(view, chosen, chosen.length);
                    rows = Arrays.stream(chosen).mapToObj(rows::get).toList();
                }
                assertThat(comparable(rowsOf(view))).isEqualTo(comparable(rows));
            }
        }
    }

    @Test
    void aReusedBufferHoldsExactlyWhatWasAppendedSinceItWasCleared() {
        BatchBuffer buffer = new BatchBuffer(SCHEMA);
        for (int round = 0; round < 100; round++) {
            buffer.clear();
            List<List<Object>> expected = new ArrayList<>();
            for (int i = random.nextInt(4); i > 0; i--) {
                List<List<Object>> rows = values.rows(SCHEMA, 20);
                int[] chosen =
                        random.nextBoolean() ? null : random.ints(20, 0, 20).toArray();
                int from = random.nextInt(20);
                int count = random.nextInt(21 - from);
                buffer.append(forms.batch(SCHEMA, rows), chosen, from, count);
                IntStream.range(from, from + count)
                        .forEach(row -> expected.add(rows.get(chosen == null ? row : chosen[row])));
                assertThat(comparable(rowsOf(buffer.batch()))).isEqualTo(comparable(expected));
            }
        }
    }

    @Test
    void aFormThatCannotHoldTheTypeIsRefused() {
        assertRefused(
                ErrorCategory.INVALID_VALUE,
                "INT32 cannot hold DOUBLE",
                () -> Vector.of(Type.DOUBLE, Storage.of(new int[1])));
        Dictionary dictionary = new Dictionary(Type.INT, Storage.of(new int[1]), 1);
        assertRefused(
                ErrorCategory.INVALID_VALUE, "dictionary codes", () -> Vector.of(dictionary, Storage.of(new long[1])));
    }

    @ParameterizedTest
    @CsvSource({
        "-128,127,INT8",
        "-129,0,INT16",
        "0,128,INT16",
        "0,32768,INT32",
        "-2147483648,0,INT32",
        "0,2147483648,INT64"
    })
    void theNarrowestFormThatHoldsARangeIsPicked(long min, long max, Form form) {
        assertThat(Form.holding(min, max)).isEqualTo(form);
    }
}
