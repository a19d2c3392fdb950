package dev.anabranch.channel;

import dev.anabranch.operator.OperatorContext;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import org.agrona.BitUtil;

/** An exchange's figures for the profile. Thread-safe. */
final class Traffic {
    /** Each doubling of a stall's length has this many buckets, so a percentile is at most an eighth too high. */
    private static final int BUCKET_BITS = 3;

    final LongAdder packets;
    final LongAdder deadlocks;
    private final Map<Long, Long> stallsByBound = new TreeMap<>();
    private long stalls;

    Traffic(OperatorContext context) {
        packets = context.counter("packets");
        deadlocks = context.counter("deadlocks");
        context.gauge("stall_p99_us", this::stallP99Micros);
    }

    /** Records the time from a deadlock forming until the blocked packet was accepted. */
    synchronized void recordStall(long nanos) {
        long micros = Math.max(1, nanos / 1000);
        long bucketWidth = Math.max(1, Long.highestOneBit(micros) >> BUCKET_BITS);
        stallsByBound.merge(BitUtil.align(micros, bucketWidth), 1L, Long::sum);
        stalls++;
    }

    private synchronized long stallP99Micros() {
        long seen = 0;
        for (Map.Entry<Long, Long> bucket : stallsByBound.entrySet()) {
            seen += bucket.getValue();
            if (seen * 100 >= stalls * 99) {
                return bucket.getKey();
            }
        }
        return 0;
    }
}
