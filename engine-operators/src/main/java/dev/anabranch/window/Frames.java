package dev.anabranch.window;

import dev.anabranch.error.QueryException;
import dev.anabranch.function.WindowFrame;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Scratch;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the frame of each row. From one position to the next, neither end of a frame ever moves back. Immutable. */
final class Frames {
    /** Beyond every row, and yet safe to add to a position. */
    private static final long FARTHEST_ROWS = Long.MAX_VALUE / 4;

    private final WindowFrame.Unit unit;
    private final Edge start;
    private final Edge end;

    /** A bound, with its signed distance in rows, or in values if that takes a search. */
    private record Edge(
            boolean isEnd,
            boolean isUnbounded,
            long rows,
            @Nullable ValueDistance values) {}

    Frames(WindowFrame frame, List<SortKey> order, Schema input) {
        unit = frame.unit();
        start = edge(frame.start(), false, order, input);
        end = edge(frame.end(), true, order, input);
    }

    private Edge edge(WindowFrame.Bound bound, boolean isEnd, List<SortKey> order, Schema input) {
        BigDecimal distance = bound.distance();
        if (distance == null || !bound.isOffset()) {
            return new Edge(isEnd, distance == null, 0, null);
        } else if (unit == WindowFrame.Unit.ROWS) {
            if (distance.stripTrailingZeros().scale() > 0) {
                throw QueryException.invalidPlan("a ROWS frame counts whole rows, not " + distance);
            }
            long rows = distance.min(BigDecimal.valueOf(FARTHEST_ROWS)).longValue();
            return new Edge(isEnd, false, bound.isFollowing() ? rows : -rows, null);
        } else if (order.size() != 1) {
            throw QueryException.invalidPlan(
                    "a RANGE frame with " + bound + " needs exactly one order key, not " + order.size());
        }
        return new Edge(isEnd, false, 0, new ValueDistance(order.get(0), input, distance, bound.isFollowing()));
    }

    /** Whether no frame can have more rows than this. */
    boolean hasAtMost(int rows) {
        return unit == WindowFrame.Unit.ROWS && !start.isUnbounded && !end.isUnbounded && end.rows - start.rows < rows;
    }

    Finder finder(Piece piece) {
        return new Finder(piece);
    }

    /** Lists, for each row of a lane's piece, the position of its frame's first row and that after its last. */
    final class Finder {
        long[] starts = Scratch.NO_LONGS;
        long[] ends = Scratch.NO_LONGS;
        private final Piece piece;

        private Finder(Piece piece) {
            this.piece = piece;
        }

        void find() {
            starts = Scratch.atLeast(starts, piece.count);
            ends = Scratch.atLeast(ends, piece.count);
            find(start, starts);
            find(end, ends);
            for (int i = 0; i < piece.count; i++) {
                ends[i] = Math.max(starts[i], ends[i]);
            }
        }

        private void find(Edge edge, long[] out) {
            if (edge.values != null) {
                edge.values.find(piece, edge.isEnd, out);
            } else if (edge.isUnbounded || unit == WindowFrame.Unit.RANGE) {
                Piece.Runs runs = edge.isUnbounded ? piece.partitions : piece.peers;
                System.arraycopy(edge.isEnd ? runs.ends() : runs.starts(), 0, out, 0, piece.count);
            } else {
                long shift = edge.rows + (edge.isEnd ? 1 : 0);
                long[] limits = shift < 0 ? piece.partitions.starts() : piece.partitions.ends();
                long first = piece.first + shift;
                for (int i = 0; i < piece.count; i++) {
                    out[i] = shift < 0 ? Math.max(limits[i], first + i) : Math.min(limits[i], first + i);
                }
            }
        }
    }
}
