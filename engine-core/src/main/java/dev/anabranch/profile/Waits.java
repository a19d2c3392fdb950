package dev.anabranch.profile;

import dev.anabranch.operator.WaitReason;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How often and how long lanes waited, by reason. Times add up over lanes, so they can exceed the query's own. */
public final class Waits {
    public static final Waits NONE = new Tally().toWaits();

    private static final List<WaitReason> REASONS = List.of(WaitReason.values());

    /** For each reason a count and then nanoseconds. */
    private final long[] figures;

    private Waits(long[] figures) {
        this.figures = figures;
    }

    public static Waits sum(Stream<Waits> all) {
        Tally sum = new Tally();
        all.forEachOrdered(sum::add);
        return sum.toWaits();
    }

    public long count(WaitReason reason) {
        return figures[slot(reason)];
    }

    public Duration time(WaitReason reason) {
        return Duration.ofNanos(figures[slot(reason) + 1]);
    }

    /** The reasons that there was a wait for, longest first. */
    public List<WaitReason> reasons() {
        return REASONS.stream()
                .filter(reason -> count(reason) > 0)
                .sorted(Comparator.comparing(this::time).reversed())
                .toList();
    }

    @SuppressWarnings(
            "EnumOrdinal") // The array never leaves this class, and a map would cost every wait an allocation.
    private static int slot(WaitReason reason) {
        return 2 * reason.ordinal();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Waits waits && Arrays.equals(figures, waits.figures);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(figures);
    }

    @Override
    public String toString() {
        return reasons().stream().map(reason -> Wording.wait(this, reason)).collect(Collectors.joining(", "));
    }

    /** Adds up waits. For one thread at a time. */
    public static final class Tally {
        private static final int SLOTS = 2 * WaitReason.values().length;

        private final long[] figures = new long[SLOTS];

        public void add(WaitReason reason, long nanos) {
            figures[slot(reason)]++;
            figures[slot(reason) + 1] += nanos;
        }

        public void add(Waits waits) {
            add(waits.figures);
        }

        public void add(Tally other) {
            add(other.figures);
        }

        private void add(long[] more) {
            for (int i = 0; i < SLOTS; i++) {
                figures[i] += more[i];
            }
        }

        public Waits toWaits() {
            return new Waits(figures.clone());
        }
    }
}
