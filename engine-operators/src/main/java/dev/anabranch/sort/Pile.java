package dev.anabranch.sort;

import dev.anabranch.spill.PageShelf;
import dev.anabranch.spill.RowCodec;
import java.util.ArrayList;
import java.util.List;

/** Packed rows in no order, on pages that are in memory or on disk. Lanes may add rows at the same time. */
final class Pile {
    private final List<PageShelf.Page> pages = new ArrayList<>();
    private boolean isTied;
    private long rowCount;
    private long weight;

    /** {@code isTied} if all its rows will have the same keys. */
    Pile(boolean isTied) {
        this.isTied = isTied;
    }

    /** Adds the rows that a codec last packed. {@code mayStayFew} spares a small input a whole page. */
    synchronized void add(RowCodec packed, int rows, PageShelf shelf, Sizes sizes, boolean mayStayFew) {
        long more = Sizes.weight(rows, packed.plainBytes());
        PageShelf.Page last = pages.isEmpty() ? null : pages.getLast();
        if (last == null || weightOf(last) + more > sizes.pageWeight() || !last.append(packed)) {
            boolean isSmall = mayStayFew && weight < sizes.pageBytes();
            pages.add(shelf.add(packed, isSmall ? (int) weight : sizes.pageBytes()));
        }
        rowCount += rows;
        weight += more;
    }

    private static long weightOf(PageShelf.Page page) {
        return Sizes.weight(page.rowCount(), page.plainBytes());
    }

    /** Takes over the rows of a pile that is not used again. */
    synchronized void absorb(Pile other) {
        pages.addAll(other.pages);
        rowCount += other.rowCount;
        weight += other.weight;
    }

    /** Takes over the rows of the pile that follows it in the order. */
    void extendBy(Pile next) {
        absorb(next);
        isTied = false;
    }

    /** Its pages, in piles that weigh at most this much or have one page. It is not used again. */
    List<Pile> cut(long mostWeight) {
        List<Pile> parts = new ArrayList<>();
        Pile part = null;
        for (PageShelf.Page page : pages) {
            if (part == null || part.weight + weightOf(page) > mostWeight) {
                part = new Pile(isTied);
                parts.add(part);
            }
            part.pages.add(page);
            part.rowCount += page.rowCount();
            part.weight += weightOf(page);
        }
        return parts;
    }

    boolean fits(long mostWeight) {
        return weight <= mostWeight || pages.size() == 1;
    }

    List<PageShelf.Page> pages() {
        return pages;
    }

    boolean isTied() {
        return isTied;
    }

    /** While lanes add rows, it may be too low. */
    long rowCount() {
        return rowCount;
    }

    long weight() {
        return weight;
    }
}
