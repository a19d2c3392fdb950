package dev.anabranch.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * The settings that all checks have. A check is built and run by one thread, and gives the same verdict every time.
 *
 * @param <C> the kind of check, which each setting returns
 */
public abstract sealed class Check<C extends Check<C>> permits OperatorCheck, SourceCheck, AggregateCheck {
    final Settings settings;

    Check(Settings settings) {
        this.settings = settings;
    }

    abstract C self();

    /** The seed of all random choices, 1 by default. */
    public C seed(long value) {
        settings.seed = value;
        return self();
    }

    /**
     * The most runs of each kind, such as cuts between batches or steps at which to cancel; 200 by default. Where there
     * are more, a seeded sample of them is run.
     */
    public C mostRunsOfEachKind(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("there must be at least 1 run of each kind, not " + count);
        }
        settings.mostRuns = count;
        return self();
    }

    /** Lets two DOUBLE values differ by this share of the larger, or of 1 if that is more. By default they must be equal. */
    public C tolerance(double share) {
        if (!(share >= 0)) {
            throw new IllegalArgumentException("a tolerance cannot be " + share);
        }
        settings.tolerance = share;
        return self();
    }

    /** How long to wait for another thread, such as one that completes a future, when no lane can run; 10 s by default. */
    public C patience(Duration time) {
        settings.patience = Objects.requireNonNull(time);
        return self();
    }

    /** Runs an action before each run, such as one that undoes what an operator wrote. */
    public C beforeEachRun(Runnable action) {
        settings.preparations.add(action);
        return self();
    }

    /** Requires a count of the host's, such as its open cursors, to be after each run what it was before. */
    public C releases(String what, LongSupplier count) {
        settings.resources.add(new Settings.Resource(what, count));
        return self();
    }

    /** Requires each run, however it ends, to leave as many files in a directory as it found. */
    public C leavesNoFilesIn(Path directory) {
        return releases("files in " + directory, () -> {
            try (Stream<Path> files = Files.walk(directory)) {
                return files.count() - 1;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
