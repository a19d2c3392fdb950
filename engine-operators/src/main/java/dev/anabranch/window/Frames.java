package dev.anabranch.window;

import dev.anabranch.error.QueryException;
import dev.anabranch.function.WindowFrame;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the frame of each row. From one position to the next, neither end of a frame ever moves back. Immutable. */
final class Frames {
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
            long rows = distance.min(BigDecimal.valueOf(Integer.MAX_VALUE)).longValue();
            return new Edge(isEnd, false, bound.isFollowing() ? rows : -rows, null);
        } else if (order.size() != 1) {
            throw QueryException.invalidPlan(
                    "a RANGE frame with " + bound + " needs exactly one order key, not " + order.size());
        }
        return new Edge(isEnd, false, 0, new ValueDistance(order.get(0), input, distance, bound.isFollowing()));
    }

    /** Lists the position of each frame's first row, and that after its last. */
    void find(Piece piece, int[] starts, int[] ends) {
        find(start, piece, starts);
        find(end, piece, ends);
        for (int i = 0; i < piece.count; i++) {
            ends[i] = Math.max(starts[i], ends[i]);
        }
    }

    private void find(Edge edge, Piece piece, int[] out) {
        if (edge.isUnbounded) {
            System.arraycopy(edge.isEnd ? piece.partitionEnds : piece.partitionStarts, 0, out, 0, piece.count);
        } else if (edge.values != null) {
            edge.values.find(piece, edge.isEnd, out);
        } else if (unit == WindowFrame.Unit.RANGE) {
            System.arraycopy(edge.isEnd ? piece.peerEnds : piece.peerStarts, 0, out, 0, piece.count);
        } else {
            long first = piece.first + edge.rows + (edge.isEnd ? 1 : 0);
            for (int i = 0; i < piece.count; i++) {
                out[i] = (int) Math.max(piece.partitionStarts[i], Math.min(piece.partitionEnds[i], first + i));
            }
        }
    }
}
