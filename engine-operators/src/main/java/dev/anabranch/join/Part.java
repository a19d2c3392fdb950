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
        return useful(
                kind,
                shape.hasKeys()
                        ? pairByKey(kind, left, right, 1, Page.rowCount(right.all()), ownsPages)
                        : slice(kind, left.all(), right.all(), laneCount));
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

    /** Without keys, one input can be cut anywhere, provided that the other's rows need no marks. */
    private static List<Part> slice(JoinKind kind, List<Page> left, List<Page> right, int laneCount) {
        int count = kind.tracksLeft() && kind.tracksRight() ? 1 : laneCount;
        List<Page> cut = kind.tracksRight() ? right : left;
        List<Part> parts = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            List<Page> some = cut.subList((int) (i * cut.size() / count), (int) ((i + 1) * cut.size() / count));
            parts.add(new Part(kind.tracksRight() ? left : some, kind.tracksRight() ? some : right, 1, false, false));
        }
        return parts;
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
