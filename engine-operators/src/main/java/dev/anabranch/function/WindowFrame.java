package dev.anabranch.function;

import dev.anabranch.error.QueryException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The part of a partition, around the current row, over which an aggregate or a first or last value is taken. */
public record WindowFrame(Unit unit, Bound start, Bound end) {
    /** SQL's default: from the start of the partition to the current row's last peer. */
    public static final WindowFrame RUNNING = range(unboundedPreceding(), currentRow());

    /** What a bound's distance is measured in. */
    public enum Unit {
        ROWS,
        /** Values of the window's one order key: numbers, days for a DATE, microseconds for a TIMESTAMP. */
        RANGE
    }

    /**
     * One end of a frame, which includes it.
     *
     * @param distance null if it is unbounded
     */
    public record Bound(boolean isFollowing, @Nullable BigDecimal distance) {
        public Bound {
            if (distance != null && distance.signum() < 0) {
                throw QueryException.invalidPlan("a frame's distance cannot be negative, and " + distance + " is");
            }
        }

        /** Whether it is neither unbounded nor the current row. */
        public boolean isOffset() {
            return distance != null && distance.signum() > 0;
        }

        @Override
        public String toString() {
            return distance != null && !isOffset()
                    ? "CURRENT ROW"
                    : (distance == null ? "UNBOUNDED" : distance) + (isFollowing ? " FOLLOWING" : " PRECEDING");
        }
    }

    public WindowFrame {
        if ((start.distance == null && start.isFollowing) || (end.distance == null && !end.isFollowing)) {
            throw QueryException.invalidPlan("a frame cannot run from " + start + " to " + end);
        }
    }

    public static WindowFrame rows(Bound start, Bound end) {
        return new WindowFrame(Unit.ROWS, start, end);
    }

    /** In a range, the current row stands for all its peers. */
    public static WindowFrame range(Bound start, Bound end) {
        return new WindowFrame(Unit.RANGE, start, end);
    }

    public static Bound unboundedPreceding() {
        return new Bound(false, null);
    }

    public static Bound preceding(long distance) {
        return preceding(BigDecimal.valueOf(distance));
    }

    public static Bound preceding(BigDecimal distance) {
        return new Bound(false, distance);
    }

    public static Bound currentRow() {
        return preceding(0);
    }

    public static Bound following(long distance) {
        return following(BigDecimal.valueOf(distance));
    }

    public static Bound following(BigDecimal distance) {
        return new Bound(true, distance);
    }

    public static Bound unboundedFollowing() {
        return new Bound(true, null);
    }

    @Override
    public String toString() {
        return unit + " BETWEEN " + start + " AND " + end;
    }
}
