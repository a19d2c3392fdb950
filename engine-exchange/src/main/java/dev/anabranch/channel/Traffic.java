package dev.anabranch.channel;

import dev.anabranch.exchange.Arrival;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.profile.ExchangeProfile;
import dev.anabranch.profile.TrafficTable;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLongArray;
import org.agrona.BitUtil;

/** An exchange's figures for the profile. They hold on to none of its packets or lanes. Thread-safe. */
public final class Traffic {
    /** Each doubling of a stall's length has this many buckets, so a percentile is at most an eighth too high. */
    private static final int BUCKET_BITS = 3;

    /** A full packet adds this much to its producer's fullness. */
    private static final int FULL = 1 << 16;

    // A producer's figures: these, and then rows and bytes for each consumer.
    private static final int PACKETS = 0;
    private static final int FULLNESS = 1;
    private static final int CHANNELS = 2;

    private final Exchange exchange;
    private final int consumers;

    /** Only its producer writes each array. */
    private final AtomicLongArray[] sent;

    private final Map<Long, Long> stallsByBound = new TreeMap<>();
    private long stalls;
    private long deadlocks;
    private long pagesWritten;
    private long pagesRead;

    Traffic(Exchange exchange, int producers, int consumers) {
        this.exchange = exchange;
        this.consumers = consumers;
        sent = new AtomicLongArray[producers];
        Arrays.setAll(sent, producer -> new AtomicLongArray(CHANNELS + 2 * consumers));
    }

    /** By the channel's producer. */
    void recordPacket(Channel channel, int rows, long bytes, double fullness) {
        AtomicLongArray own = sent[channel.number / consumers];
        int slot = CHANNELS + 2 * (channel.number % consumers);
        add(own, FULLNESS, (long) (fullness * FULL));
        add(own, PACKETS, 1);
        add(own, slot, rows);
        add(own, slot + 1, bytes);
    }

    private static void add(AtomicLongArray figures, int slot, long more) {
        figures.setRelease(slot, figures.getPlain(slot) + more);
    }

    synchronized void recordDeadlock() {
        deadlocks++;
    }

    synchronized void recordPageWritten() {
        pagesWritten++;
    }

    synchronized void recordPageRead() {
        pagesRead++;
    }

    /** Records the time from a deadlock forming until the blocked packet was accepted. */
    synchronized void recordStall(long nanos) {
        long micros = Math.max(1, nanos / 1000);
        long bucketWidth = Math.max(1, Long.highestOneBit(micros) >> BUCKET_BITS);
        stallsByBound.merge(BitUtil.align(micros, bucketWidth), 1L, Long::sum);
        stalls++;
    }

    public int producers() {
        return sent.length;
    }

    public boolean keepsOrder() {
        return exchange.arrival() != Arrival.ANY;
    }

    public synchronized long deadlocks() {
        return deadlocks;
    }

    /** The packets that have gone to worktables. */
    public synchronized long pagesWritten() {
        return pagesWritten;
    }

    public ExchangeProfile profile() {
        long[] rows = new long[sent.length * consumers];
        long[] bytes = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = sent[i / consumers].get(CHANNELS + 2 * (i % consumers));
            bytes[i] = sent[i / consumers].get(CHANNELS + 2 * (i % consumers) + 1);
        }
        TrafficTable table = new TrafficTable(consumers, rows, bytes);
        long packets = total(PACKETS);
        double fullness = Math.min(1, (double) total(FULLNESS) / FULL / (double) Math.max(1, packets));
        String routing = exchange.lanes() == 1 ? "gather" : exchange.routing().toString();
        synchronized (this) {
            return new ExchangeProfile(
                    routing,
                    !exchange.routing().columns().isEmpty(),
                    keepsOrder(),
                    table,
                    packets,
                    fullness,
                    deadlocks,
                    stallP99(),
                    pagesWritten,
                    pagesRead);
        }
    }

    private long total(int slot) {
        return Arrays.stream(sent).mapToLong(figures -> figures.get(slot)).sum();
    }

    private Duration stallP99() {
        long seen = 0;
        for (Map.Entry<Long, Long> bucket : stallsByBound.entrySet()) {
            seen += bucket.getValue();
            if (seen * 100 >= stalls * 99) {
                return Duration.ofNanos(1000 * bucket.getKey());
            }
        }
        return Duration.ZERO;
    }
}
