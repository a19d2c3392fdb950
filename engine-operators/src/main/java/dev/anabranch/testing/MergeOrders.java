package dev.anabranch.testing;

import dev.anabranch.function.AggregateFunction;
import dev.anabranch.sample.FormGenerator;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls an aggregate function directly, since no plan can be made to split a group and merge it in every way. */
final class MergeOrders {
    /** Words before and after a state, which must keep this value. */
    private static final long GUARD = 0x5A5A_5A5A_5A5A_5A5AL;

    private static final int GUARD_WORDS = 3;

    private final AggregateFunction function;
    private final Settings settings;
    private final Random random;
    private final int words;

    MergeOrders(AggregateFunction function, Settings settings) {
        this.function = function;
        this.settings = settings;
        random = new Random(settings.seed);
        words = function.stateWords();
    }

    /** A state between guards, and how it came about. */
    private final class Partial {
        final long[] array = new long[words + 2 * GUARD_WORDS];
        String history = "";

        Partial() {
            Arrays.fill(array, GUARD);
            Arrays.fill(array, GUARD_WORDS, GUARD_WORDS + words, 0);
            function.start(array, GUARD_WORDS);
        }

        /** The state alone, as {@code merge} and {@code finish} get it. */
        long[] moved() {
            for (int i = 0; i < GUARD_WORDS; i++) {
                if (array[i] != GUARD || array[array.length - 1 - i] != GUARD) {
                    throw failure("wrote outside its " + words + " words from state[at] on", history);
                }
            }
            return Arrays.copyOfRange(array, GUARD_WORDS, GUARD_WORDS + words);
        }
    }

    /** The first run adds the values to one state, in their order. */
    void check(Rows values, @Nullable Object expected) {
        List<List<@Nullable Object>> present = new ArrayList<>(values.values());
        present.removeIf(row -> row.get(0) == null);
        Rows wanted = Rows.of(
                Schema.of(Column.nullable("result", function.resultType())),
                List.of(Collections.<@Nullable Object>singletonList(expected)));
        for (int run = 0; !present.isEmpty() && run <= settings.mostRuns; run++) {
            Partial whole = merged(dealt(values.with(present), run == 0 ? 1 : 1 + random.nextInt(present.size())));
            VectorBuffer result = new VectorBuffer(function.resultType());
            function.finish(whole.moved(), result);
            String difference = new RowDiff(settings.tolerance)
                    .inAnyOrder(FormGenerator.rowsOf(Batch.of(result.size(), result.vector())), wanted.values());
            if (difference != null) {
                throw failure(difference, whole.history);
            }
            Collections.shuffle(present, random);
        }
    }

    /** All states are started before any gets a value, and they take turns, which confuses a function with state of its own. */
    private List<Partial> dealt(Rows values, int count) {
        List<Partial> partials =
                new ArrayList<>(Stream.generate(Partial::new).limit(count).toList());
        Vector vector = new FormGenerator(FormGenerator.Style.MIXED, random)
                .batch(values.schema(), values.values())
                .column(0);
        for (int row = 0; row < values.size(); row++) {
            Partial partial = partials.get(row < count ? row : random.nextInt(count));
            function.add(partial.array, GUARD_WORDS, vector, row);
            partial.history += Rows.format(values.values().get(row));
        }
        return partials;
    }

    private Partial merged(List<Partial> partials) {
        while (partials.size() > 1) {
            Partial other = partials.remove(random.nextInt(partials.size()));
            Partial into = partials.get(random.nextInt(partials.size()));
            function.merge(into.array, GUARD_WORDS, other.moved());
            into.history = "merge(" + into.history + ", " + other.history + ")";
        }
        return partials.get(0);
    }

    private AssertionError failure(String what, String history) {
        return new AssertionError(function.name() + " " + what + "\n  mode: " + history + "\n  seed: " + settings.seed);
    }
}
