package dev.anabranch.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs trials whose expected rows can be worked out for any input, and reports a failure on as few rows as show it. */
record Shrinker(Function<List<Rows>, Trial> trialOf) {
    /** Beyond this many rows in an input, the rest are left as they are. */
    private static final int MOST_TRIES = 100;

    void run(Trial trial, List<Mode> modes) {
        for (Mode mode : modes) {
            Fault fault = trial.attempt(mode);
            if (fault != null) {
                throw shrink(trial, fault, mode);
            }
        }
    }

    /** Takes out one row after another, and leaves it out if the mode still fails. */
    private AssertionError shrink(Trial trial, Fault fault, Mode mode) {
        Trial smallest = trial;
        Fault shown = fault;
        for (int input = 0; input < trial.inputs().size(); input++) {
            for (int row = Math.min(MOST_TRIES, trial.inputs().get(input).size()) - 1; row >= 0; row--) {
                List<Rows> fewer = new ArrayList<>(smallest.inputs());
                List<List<@Nullable Object>> values =
                        new ArrayList<>(fewer.get(input).values());
                values.remove(row);
                fewer.set(input, fewer.get(input).with(values));
                Trial smaller = trialOf.apply(fewer);
                Fault still = smaller.attempt(mode);
                if (still != null) {
                    smallest = smaller;
                    shown = still;
                }
            }
        }
        return smallest.failure(shown, mode);
    }
}
