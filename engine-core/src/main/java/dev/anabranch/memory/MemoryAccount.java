package dev.anabranch.memory;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts the heap that a plan node, a query or an engine holds. Reserving never waits, and one step may overdraw a
 * limit: between steps the engine has the largest holders spill, and fails the largest query only if none can. Closing
 * an account releases whatever is left in it. Thread-safe.
 */
public final class MemoryAccount implements AutoCloseable {
    /** The size of a page. Under G1, larger arrays waste much of a small heap. */
    public static final int PAGE_BYTES = 64 << 10;

    /** A limit may be overdrawn by half, and a small one by this much, since steps take whole pages. */
    private static final long LEAST_OVERDRAFT = 8 << 20;

    private final @Nullable MemoryAccount parent;
    private final ArrayPool pool;
    private final AtomicLong used = new AtomicLong();
    private final AtomicLong expected = new AtomicLong();
    private final AtomicLong peak = new AtomicLong();
    private final @Nullable LongConsumer observer;
    private volatile long limit;
    private volatile long tolerated;
    private volatile int sharers = 1;

    private MemoryAccount(@Nullable MemoryAccount parent, long limit, ArrayPool pool, @Nullable LongConsumer observer) {
        this.observer = observer;
        this.parent = parent;
        this.limit = limit;
        this.pool = pool;
        tolerated = limit;
    }

    /** The account of a whole engine. Arrays pooled for reuse count against its limit too. */
    public static MemoryAccount budget(long limit) {
        return new MemoryAccount(null, limit, new ArrayPool(), null);
    }

    /** An account within this one that has a limit of its own. */
    public MemoryAccount limitedTo(long bytes) {
        return new MemoryAccount(this, bytes, pool, null);
    }

    public MemoryAccount child() {
        return limitedTo(Long.MAX_VALUE);
    }

    /** A child that reports each reservation, and each release as a negative number, on the thread that makes it. */
    public MemoryAccount observedChild(LongConsumer changes) {
        return new MemoryAccount(this, Long.MAX_VALUE, pool, changes);
    }

    /**
     * For the account's owner: changes its limit, which takes nothing back by itself but pooled arrays. Requests are
     * refused as if the limit were {@code toleratedBytes}, for the sake of work that began under a higher one.
     */
    public synchronized void setLimit(long bytes, long toleratedBytes) {
        limit = bytes;
        tolerated = toleratedBytes;
        trimPool();
    }

    /** For the account's owner: says among how many accounts within it the limit is {@linkplain #share shared}. */
    public void setSharers(int count) {
        sharers = Math.max(1, count);
    }

    /** This account's own limit, which is {@link Long#MAX_VALUE} if it has none. */
    public long ownLimit() {
        return limit;
    }

    /** The tightest limit above this account. To size work, use {@link #share}. */
    public long limit() {
        return parent == null ? limit : Math.min(limit, parent.limit());
    }

    /**
     * What the query can count on: an equal part of the budget, or half of what the others leave if that is more, and no
     * more than its limit. It changes as queries come and go. State that cannot spill should stay under a quarter of it.
     */
    public long share() {
        if (parent == null) {
            return limit;
        } else if (parent.parent != null) {
            return Math.min(limit, parent.share());
        }
        long leftByOthers = parent.limit - (parent.used.get() - used.get());
        return Math.min(limit, Math.max(parent.limit / parent.sharers, leftByOthers / 2));
    }

    /** What can be reserved now without overdrawing a limit; negative while one is overdrawn. */
    public long available() {
        long own = limit - used.get();
        return parent == null ? own : Math.min(own, parent.available());
    }

    public long usedBytes() {
        return used.get();
    }

    public long peakBytes() {
        return peak.get();
    }

    /** What is used, and what is {@linkplain #expect expected}. */
    public long demandBytes() {
        return used.get() + expected.get();
    }

    /** Whether demand is past three quarters of this limit or of one above. */
    public boolean isShort() {
        return demandBytes() > limit - limit / 4 || (parent != null && parent.isShort());
    }

    /** Announces a reservation, so that room is made for it; a negative number takes that back. */
    public void expect(long bytes) {
        expected.addAndGet(bytes);
        if (parent != null) {
            parent.expect(bytes);
        }
    }

    /**
     * Reserves bytes. A request that is larger than a limit, or would overdraw one by more than half, throws an {@link
     * ErrorCategory#OUT_OF_MEMORY} error and reserves none.
     */
    public void reserve(long bytes) {
        long total = add(bytes);
        if (parent == null) {
            trimPool();
        } else {
            try {
                parent.reserve(bytes);
            } catch (QueryException e) {
                used.addAndGet(-bytes);
                throw e;
            }
        }
        if (observer != null) {
            observer.accept(bytes);
        }
        if (total > peak.get()) {
            peak.accumulateAndGet(total, Math::max);
        }
    }

    /** A refused request is never counted, even for a moment, since that would fail other threads' requests. */
    private long add(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("cannot reserve " + bytes + " bytes");
        }
        long most = tolerated;
        long overdraft = Math.max(most / 2, LEAST_OVERDRAFT);
        while (true) {
            long before = used.get();
            if (bytes > most || before - overdraft > most - bytes) {
                throw outgrown("a request for " + bytes + " bytes, with " + before + " in use,", "");
            } else if (used.compareAndSet(before, before + bytes)) {
                return before + bytes;
            }
        }
    }

    /** The error for something that does not fit this account's limit, with any further advice. */
    public QueryException outgrown(String what, String advice) {
        String owner = parent == null ? "the engine's memory budget" : "the query's memory limit";
        return new QueryException(
                ErrorCategory.OUT_OF_MEMORY,
                what + " has outgrown " + owner + " of " + limit + " bytes; raise that" + advice);
    }

    private void trimPool() {
        if (parent == null) {
            pool.shrinkTo(limit - used.get());
        } else {
            parent.trimPool();
        }
    }

    public void release(long bytes) {
        if (observer != null) {
            observer.accept(-bytes);
        }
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
        trimPool();
    }

    /** Releases an array from {@link #takeBytes}, which nothing may use afterwards. */
    public void giveBack(byte[] bytes) {
        release(ArrayPool.footprint(bytes.length));
        pool.offer(bytes, bytes.length);
        trimPool();
    }

    @Override
    public void close() {
        release(used.get());
        if (parent == null) {
            pool.shrinkTo(0);
        }
    }
}
