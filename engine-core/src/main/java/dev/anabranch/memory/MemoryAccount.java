package dev.anabranch.memory;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Counts the heap that a plan node, a query or an engine holds. Reserving never waits: past three quarters of a limit
 * memory is <em>short</em> and the engine asks operators to spill, and past the limit the reservation fails.
 * Closing an account releases whatever is left in it. Thread-safe.
 */
public final class MemoryAccount implements AutoCloseable {
    /** The size of a page. Under G1, larger arrays waste much of a small heap. */
    public static final int PAGE_BYTES = 64 << 10;

    private final @Nullable MemoryAccount parent;
    private final String owner;
    private final long limit;
    private final ArrayPool pool;
    private final AtomicLong used = new AtomicLong();
    private final AtomicLong peak = new AtomicLong();

    private MemoryAccount(@Nullable MemoryAccount parent, String owner, long limit, ArrayPool pool) {
        this.parent = parent;
        this.owner = owner;
        this.limit = limit;
        this.pool = pool;
    }

    /** The account of a whole engine. Arrays pooled for reuse count against its limit too. */
    public static MemoryAccount budget(long limit) {
        return new MemoryAccount(null, "the engine's memory budget", limit, new ArrayPool());
    }

    /** An account within this one that has a limit of its own. */
    public MemoryAccount limitedTo(long bytes) {
        return new MemoryAccount(this, "the query's memory limit", bytes, pool);
    }

    public MemoryAccount child() {
        return limitedTo(Long.MAX_VALUE);
    }

    /** The tightest limit above this account. */
    public long limit() {
        return parent == null ? limit : Math.min(limit, parent.limit());
    }

    public long usedBytes() {
        return used.get();
    }

    public long peakBytes() {
        return peak.get();
    }

    public boolean isShort() {
        return used.get() > limit - limit / 4 || (parent != null && parent.isShort());
    }

    /** Reserves bytes, or throws an {@link ErrorCategory#OUT_OF_MEMORY} error and reserves none. */
    public void reserve(long bytes) {
        long total = add(bytes);
        if (parent == null) {
            pool.shrinkTo(limit - total);
        } else {
            try {
                parent.reserve(bytes);
            } catch (QueryException e) {
                used.addAndGet(-bytes);
                throw e;
            }
        }
        if (total > peak.get()) {
            peak.accumulateAndGet(total, Math::max);
        }
    }

    /** A request past the limit is never counted, even for a moment, since that would fail other threads' requests. */
    private long add(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("cannot reserve " + bytes + " bytes");
        }
        while (true) {
            long before = used.get();
            if (before > limit - bytes) {
                throw outgrown();
            } else if (used.compareAndSet(before, before + bytes)) {
                return before + bytes;
            }
        }
    }

    private QueryException outgrown() {
        return new QueryException(
                ErrorCategory.OUT_OF_MEMORY,
                "state that cannot spill has outgrown " + owner + " of " + limit
                        + " bytes; raise that, use fewer lanes, or put the smaller input on a join's right");
    }

    public void release(long bytes) {
        used.addAndGet(-bytes);
        if (parent != null) {
            parent.release(bytes);
        }
    }

    /** Reserves and returns an array of zeros. Lengths that are powers of two, of a page or more, are pooled. */
    public long[] takeWords(int length) {
        long[] pooled = (long[]) take(long[].class, 8L * length);
        if (pooled == null) {
            return new long[length];
        }
        Arrays.fill(pooled, 0);
        return pooled;
    }

    /** Reserves and returns an array, which may hold old contents. */
    public byte[] takeBytes(int length) {
        byte[] pooled = (byte[]) take(byte[].class, length);
        return pooled == null ? new byte[length] : pooled;
    }

    private @Nullable Object take(Class<?> type, long bytes) {
        Object pooled = pool.poll(type, bytes);
        reserve(ArrayPool.footprint(bytes));
        return pooled;
    }

    /** Releases an array from {@link #takeWords}, which nothing may use afterwards. */
    public void giveBack(long[] words) {
        release(ArrayPool.footprint(8L * words.length));
        pool.offer(words, 8L * words.length);
    }

    /** Releases an array from {@link #takeBytes}, which nothing may use afterwards. */
    public void giveBack(byte[] bytes) {
        release(ArrayPool.footprint(bytes.length));
        pool.offer(bytes, bytes.length);
    }

    @Override
    public void close() {
        release(used.get());
        if (parent == null) {
            pool.shrinkTo(0);
        }
    }
}
