package dev.anabranch.join;

import dev.anabranch.spill.SpillAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rows on disk that can be joined apart from all others.
 *
 * @param level how often they have been partitioned
 * @param maySplit whether partitioning them again promises smaller parts
 * @param ownsPages whether no other part reads its pages
 */
record Part(List<Page> left, List<Page> right, int level, boolean maySplit, boolean ownsPages) {
    /** The parts of two inputs that have been partitioned once, for this many lanes. */
    static List<Part> pair(JoinShape shape, Partitions left, Partitions right, int laneCount, boolean ownsPages) {
        JoinKind kind = shape.spec.kind();
        Part whole = new Part(left.all(), right.all(), 1, false, false);
        if (!shape.hasKeys()) {
            return useful(kind, whole.cut(kind, !kind.tracksRight(), laneCount));
        }
        long fairRows = 1 + (Page.rowCount(whole.left) + Page.rowCount(whole.right)) / (2L * laneCount);
        List<Part> parts = new ArrayList<>();
        for (Part part : pairByKey(kind, left, right, 1, Page.rowCount(whole.right), ownsPages)) {
            parts.addAll(laneCount == 1 ? List.of(part) : part.spread(kind, fairRows));
        }
        return useful(kind, parts);
    }

    /**
     * Cuts the larger input of a part that a hot or NULL key has made large, so that lanes share it. Each cut reads the
     * other input again, and so has at least as many rows as that.
     */
    private List<Part> spread(JoinKind kind, long fairRows) {
        long leftRows = Page.rowCount(left);
        long rightRows = Page.rowCount(right);
        long rowsPerCut = Math.max(fairRows, Math.min(leftRows, rightRows));
        return cut(kind, leftRows >= rightRows, (int) (Math.max(leftRows, rightRows) / rowsPerCut));
    }

    /** The parts into which this one has been partitioned. One that keeps most of the right rows is mostly one key. */
    List<Part> splitInto(JoinKind kind, Partitions finerLeft, Partitions finerRight) {
        return useful(kind, pairByKey(kind, finerLeft, finerRight, level + 1, Page.rowCount(right) / 4 * 3, true));
    }

    /** For a null-aware kind a row with a NULL key meets all of the other input, and a right one does so last. */
    private static List<Part> pairByKey(
            JoinKind kind, Partitions left, Partitions right, int level, long tooManyRows, boolean ownsPages) {
        boolean owns = ownsPages && !kind.isNullAware();
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < right.fanOut(); i++) {
            List<Page> rows = new ArrayList<>(right.pages().get(i));
            rows.addAll(kind.isNullAware() ? right.unkeyed() : List.of());
            parts.add(new Part(left.pages().get(i), rows, level, Page.rowCount(rows) < tooManyRows, owns));
        }
        parts.add(new Part(left.unkeyed(), kind.isNullAware() ? right.all() : List.of(), level, false, owns));
        if (kind.tracksRight()) {
            parts.add(new Part(List.of(), right.unkeyed(), level, false, owns));
        }
        return parts;
    }

    /** One input can be cut anywhere, provided that the other has no rows that need marks. */
    private List<Part> cut(JoinKind kind, boolean cutsLeft, int count) {
        if (count < 2 || (cutsLeft ? kind.tracksRight() && !right.isEmpty() : kind.tracksLeft() && !left.isEmpty())) {
            return List.of(this);
        }
        List<Page> all = cutsLeft ? left : right;
        List<Part> parts = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            List<Page> some = all.subList((int) (i * all.size() / count), (int) ((i + 1) * all.size() / count));
            parts.add(new Part(cutsLeft ? some : left, cutsLeft ? right : some, level, maySplit, false));
        }
        return List.copyOf(parts);
    }

    private static List<Part> useful(JoinKind kind, List<Part> parts) {
        return parts.stream()
                .filter(part -> part.left.isEmpty()
                        ? kind.tracksRight() && !part.right.isEmpty()
                        : kind.givesUnmatchedLeft() || !part.right.isEmpty())
                .toList();
    }

    /** Frees the pages that nothing else needs. The others go when the join ends. */
    void discard(SpillAccount account) {
        if (ownsPages) {
            Stream.concat(left.stream(), right.stream()).forEach(page -> account.discard(page.receipt()));
        }
    }
}
