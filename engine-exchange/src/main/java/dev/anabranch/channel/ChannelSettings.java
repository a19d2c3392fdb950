package dev.anabranch.channel;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * How one query's exchanges are sized.
 *
 * @param pageBytes the most that a packet holds, unless it is a single row
 * @param depth the packets that a channel holds before its producer waits
 * @param overflowAllowance the bytes, shared by the query's exchanges, that overflow may take before it goes to disk
 * @param hashSeed the same for all of a query's exchanges, so that equal keys of two inputs meet
 */
public record ChannelSettings(
        int pageBytes, int depth, AtomicLong overflowAllowance, long hashSeed, LongSupplier clock) {}
