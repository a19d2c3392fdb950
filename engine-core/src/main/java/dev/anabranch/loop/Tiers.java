package dev.anabranch.loop;

import dev.anabranch.term.Term;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds the fine-grained form of some work until terms of its shape have seen enough rows, then the fused one. A new
 * class starts in the JVM's interpreter, which costs more than fusion saves on a short job.
 */
final class Tiers<T> {
    /** A larger term is fused from the start, since the fine-grained form holds a vector for each of its nodes. */
    private static final int MAX_FINE_NODES = 500;

    private final Function<Boolean, T> build;
    private final AtomicLong rowsDone;
    private final long fuseAfterRows;
    private boolean fused;
    private @Nullable T current;

    /** {@code build} is told whether to fuse. */
    Tiers(List<Term> terms, Workspace workspace, Function<Boolean, T> build) {
        this.build = build;
        rowsDone = LoopCache.rowsDone(terms);
        fuseAfterRows = terms.stream().anyMatch(term -> term.size() > MAX_FINE_NODES) ? 0 : workspace.fuseAfterRows();
    }

    /** The form in which to run a batch of this many rows. */
    T forBatch(int rows) {
        if (!fused && rowsDone.getAndAdd(rows) >= fuseAfterRows) {
            fused = true;
            current = null;
        }
        if (current == null) {
            current = build.apply(fused);
        }
        return current;
    }
}
