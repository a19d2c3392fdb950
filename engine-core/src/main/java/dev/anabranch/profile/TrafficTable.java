package dev.anabranch.profile;

import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows and bytes that each producer of an exchange sent to each consumer. Its text has a line per channel used. */
public final class TrafficTable {
    private final int consumers;
    private final long[] rows;
    private final long[] bytes;

    /** Each array holds the first producer's figure for every consumer, then the second's, and so on. */
    public TrafficTable(int consumers, long[] rows, long[] bytes) {
        this.consumers = consumers;
        this.rows = rows.clone();
        this.bytes = bytes.clone();
    }

    public int producers() {
        return rows.length / consumers;
    }

    public int consumers() {
        return consumers;
    }

    public long rows(int producer, int consumer) {
        return rows[channel(producer, consumer)];
    }

    /** The size of those rows in their packets. */
    public long bytes(int producer, int consumer) {
        return bytes[channel(producer, consumer)];
    }

    public long rowsFrom(int producer) {
        return IntStream.range(0, consumers)
                .mapToLong(consumer -> rows(producer, consumer))
                .sum();
    }

    public long rowsTo(int consumer) {
        return IntStream.range(0, producers())
                .mapToLong(producer -> rows(producer, consumer))
                .sum();
    }

    public long totalBytes() {
        return Arrays.stream(bytes).sum();
    }

    private int channel(int producer, int consumer) {
        return Objects.checkIndex(producer, producers()) * consumers + Objects.checkIndex(consumer, consumers);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TrafficTable table
                && consumers == table.consumers
                && Arrays.equals(rows, table.rows)
                && Arrays.equals(bytes, table.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(rows);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("producer  consumer             rows              bytes\n");
        for (int i = 0; i < rows.length; i++) {
            if (rows[i] > 0) {
                text.append(String.format(
                                Locale.ROOT, "%8d  %8d  %,15d  %,17d", i / consumers, i % consumers, rows[i], bytes[i]))
                        .append('\n');
            }
        }
        return text.toString();
    }
}
