package dev.anabranch.key;

import static dev.anabranch.testing.RandomForms.comparable;
import static dev.anabranch.testing.RandomValues.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SortedMergeTest {
    private final Random random = new Random(1);
    private final RandomValues values = new RandomValues(random);

    /** Inputs that come in pieces of any size and often have nothing yet. */
    private final class HaltingInputs implements SortedMerge.Inputs {
        final List<List<List<Object>>> remaining = new ArrayList<>();
        int lastEmpty = -1;

        @Override
        public Batch poll(int input) {
            List<List<Object>> rows = remaining.get(input);
            if (rows.isEmpty() || random.nextInt(3) == 0) {
                lastEmpty = input;
                return null;
            }
            int count = 1 + random.nextInt(rows.size());
            remaining.set(input, rows.subList(count, rows.size()));
            return new RandomForms(random).batch(SCHEMA, rows.subList(0, count));
        }

        @Override
        public boolean isFinished(int input) {
            return remaining.get(input).isEmpty();
        }
    }

    @Test
    void aMergeIsAStableSortOfItsInputsInTurn() {
        for (int round = 0; round < 100; round++) {
            List<SortKey> keys =
                    List.of(new SortKey(values.pick(SCHEMA.names()), random.nextBoolean(), random.nextBoolean()));
            Comparator<List<Object>> order = RandomValues.order(SCHEMA, keys);
            HaltingInputs inputs = new HaltingInputs();
            for (int i = random.nextInt(7); i > 0; i--) {
                inputs.remaining.add(values.rows(SCHEMA, random.nextInt(30)).stream()
                        .sorted(order)
                        .toList());
            }
            List<List<Object>> expected = inputs.remaining.stream()
                    .flatMap(List::stream)
                    .sorted(order)
                    .toList();
            SortedMerge merge = new SortedMerge(SCHEMA, keys, inputs.remaining.size(), inputs, 1 + random.nextInt(40));
            List<List<Object>> merged = new ArrayList<>();
            while (!merge.isFinished()) {
                Batch batch = merge.next();
                if (batch != null) {
                    merged.addAll(RandomForms.rowsOf(batch));
                } else if (!merge.isFinished()) {
                    assertThat(merge.awaitedInput()).isEqualTo(inputs.lastEmpty);
                }
            }
            assertThat(comparable(merged)).as("round %d", round).isEqualTo(comparable(expected));
        }
    }
}
