package dev.anabranch.memory;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** Arrays kept for reuse, since touching fresh memory is slow and large arrays burden the collector. Thread-safe. */
final class ArrayPool {
    /** G1 gives an array of half a region or more whole regions, and picks the region size from the heap size. */
    private static final long REGION_BYTES =
            BitUtil.findNextPositivePowerOfTwo(Math.clamp(Runtime.getRuntime().maxMemory() / 2048, 1 << 20, 32 << 20));

    private static final int ARRAY_HEADER_BYTES = 16;

    private record Size(Class<?> type, long bytes) {}

    private final Map<Size, Deque<Object>> free = new HashMap<>();
    private volatile long pooledBytes;

    /** The heap that an array with this many bytes of content takes. */
    static long footprint(long bytes) {
        long withHeader = bytes + ARRAY_HEADER_BYTES;
        return withHeader < REGION_BYTES / 2 ? withHeader : BitUtil.align(withHeader, REGION_BYTES);
    }

    private static boolean isPooled(long bytes) {
        return bytes >= MemoryAccount.PAGE_BYTES && BitUtil.isPowerOfTwo(bytes);
    }

    @Nullable
    Object poll(Class<?> type, long bytes) {
        return isPooled(bytes) ? remove(new Size(type, bytes)) : null;
    }

    void offer(Object array, long bytes) {
        if (isPooled(bytes)) {
            synchronized (this) {
                free.computeIfAbsent(new Size(array.getClass(), bytes), size -> new ArrayDeque<>())
                        .push(array);
                pooledBytes += footprint(bytes);
            }
        }
    }

    /** Drops arrays until the pool takes at most this much. */
    void shrinkTo(long bytes) {
        if (pooledBytes > Math.max(0, bytes)) {
            synchronized (this) {
                for (Size size : free.keySet()) {
                    boolean hasMore = true;
                    while (hasMore && pooledBytes > bytes) {
                        hasMore = remove(size) != null;
                    }
                }
            }
        }
    }

    private synchronized @Nullable Object remove(Size size) {
        Deque<Object> arrays = free.get(size);
        Object array = arrays == null ? null : arrays.poll();
        if (array != null) {
            pooledBytes -= footprint(size.bytes);
        }
        return array;
    }
}
