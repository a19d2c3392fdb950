package dev.anabranch.profile;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What went through one exchange. Its node's {@link NodeProfile#rowsPerLane} are the rows that each consumer received.
 *
 * @param routing which lanes get a row, in the words of {@code explain()}
 * @param routesByValue whether a row's values choose its lane, so that a slow lane cannot get fewer
 * @param fullness how full packets were on average, from 0 to 1, by rows or bytes, whichever limit was nearer
 * @param deadlocks the times that a channel was let overflow to break one
 * @param stallP99 the 99th percentile of the time from a deadlock forming until the blocked packet was accepted
 * @param pagesWritten the packets that went to worktables
 * @param pagesRead those that were read back
 */
public record ExchangeProfile(
        String routing,
        boolean routesByValue,
        boolean keepsOrder,
        TrafficTable traffic,
        long packets,
        double fullness,
        long deadlocks,
        Duration stallP99,
        long pagesWritten,
        long pagesRead) {
    public int producers() {
        return traffic.producers();
    }

    public int consumers() {
        return traffic.consumers();
    }

    /** The rows that each producer sent. A broadcast row counts once for each consumer. */
    public List<Long> rowsSent() {
        return IntStream.range(0, producers()).mapToObj(traffic::rowsFrom).toList();
    }
}
