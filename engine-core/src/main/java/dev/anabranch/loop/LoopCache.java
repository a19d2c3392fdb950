package dev.anabranch.loop;

import dev.anabranch.term.Term;
import dev.anabranch.type.Hashing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * The generated loops, and how much work each family of terms has done. This is the only state that engines share.
 * Both maps are bounded, and a loop's class can be unloaded once it has left the cache. Thread-safe.
 */
final class LoopCache {
    static final int CAPACITY = 2048;
    private static final Map<LoopShape, Loop> LOOPS = new LinkedHashMap<>(16, 0.75f, true);
    private static final Map<Long, AtomicLong> ROWS_DONE = new LinkedHashMap<>(16, 0.75f, true);

    private LoopCache() {}

    static Loop loop(LoopShape shape) {
        return get(LOOPS, shape, LoopWriter::write);
    }

    /** The count of rows that terms like these have seen, whatever their constants. */
    static AtomicLong rowsDone(List<Term> terms) {
        long[] fingerprint = {0};
        for (Term term : terms) {
            term.forEachNode(node -> fingerprint[0] = Hashing.ofWord(fingerprint[0], label(node)));
        }
        return get(ROWS_DONE, fingerprint[0], _ -> new AtomicLong());
    }

    private static long label(Term node) {
        if (node instanceof Term.Apply apply) {
            return apply.routine().hashCode();
        } else if (node instanceof Term.Special special) {
            return special.construct().hashCode() + (long) special.operands().size();
        }
        return node instanceof Term.Input ? node.hashCode() : 0;
    }

    private static <K, V> V get(Map<K, V> cache, K key, Function<K, V> create) {
        synchronized (cache) {
            V value = cache.computeIfAbsent(key, create);
            if (cache.size() > CAPACITY) {
                cache.remove(cache.keySet().iterator().next());
            }
            return value;
        }
    }
}
