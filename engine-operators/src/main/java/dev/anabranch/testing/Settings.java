package dev.anabranch.testing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;

/** What a {@link Check} has been told. */
final class Settings {
    /** Something of the host's that a run must give back. */
    record Resource(String what, LongSupplier count) {}

    final List<Runnable> preparations = new ArrayList<>();
    final List<Resource> resources = new ArrayList<>();
    long seed = 1;
    int mostRuns = 200;
    double tolerance;
    Duration patience = Duration.ofSeconds(10);

    /** All of these, or a seeded sample in their order if there are too many. */
    <T> List<T> sample(List<T> all) {
        return all.size() <= mostRuns
                ? all
                : new Random(seed)
                        .ints(0, all.size())
                        .distinct()
                        .limit(mostRuns)
                        .sorted()
                        .mapToObj(all::get)
                        .toList();
    }
}
