package dev.anabranch.aggregate;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.spill.PageShelf;
import dev.anabranch.spill.RowCodec;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Rows that wait to be merged, divided by hash so that each group is in one partition. Any lane may add to them. */
final class Partitions {
    /** Rows can pack to almost nothing, so a page also ends when they would unpack to this much. */
    private static final long PLAIN_PAGE_BYTES = 4L * MemoryAccount.PAGE_BYTES;

    /** A page, and what its rows are. */
    record Piece(RowKind kind, PageShelf.Page page) {}

    /** How often the rows have been divided, counting this time. */
    final int level;

    private final PageShelf shelf;
    private final Sizes sizes;
    private final AtomicReferenceArray<@Nullable Partition> partitions;

    Partitions(PageShelf shelf, Sizes sizes, int level, int count) {
        this.shelf = shelf;
        this.sizes = sizes;
        this.level = level;
        partitions = new AtomicReferenceArray<>(count);
    }

    int count() {
        return partitions.length();
    }

    /** Adds the rows that a codec last packed. */
    void add(int number, RowKind kind, RowCodec packed) {
        if (partitions.get(number) == null) {
            partitions.compareAndSet(number, null, new Partition());
        }
        Objects.requireNonNull(partitions.get(number)).add(kind, packed);
    }

    /** The pieces of each partition that has any. Nothing may be added any more. */
    List<List<Piece>> filled() {
        List<List<Piece>> filled = new ArrayList<>();
        for (int i = 0; i < count(); i++) {
            Partition partition = partitions.get(i);
            if (partition != null) {
                filled.add(partition.pieces);
            }
        }
        return filled;
    }

    private final class Partition {
        private final List<Piece> pieces = new ArrayList<>();
        private final Map<RowKind, PageShelf.Page> open = new EnumMap<>(RowKind.class);

        synchronized void add(RowKind kind, RowCodec packed) {
            PageShelf.Page page = open.get(kind);
            if (page != null && page.plainBytes() < PLAIN_PAGE_BYTES && page.append(packed)) {
                return;
            }
            // Pages start small, so that few rows take little memory.
            int capacity = page == null ? 0 : (int) Math.min(sizes.pageBytes(count()), 4 * page.plainBytes());
            // Every partition takes its next page at about the same time, which could overdraw a small limit.
            // Any further excess is left for between steps.
            long wanted = capacity + 2 * packed.plainBytes();
            for (long freed = 0, more = 1;
                    more > 0 && freed < wanted && sizes.memory().available() < wanted;
                    freed += more) {
                more = shelf.spill();
            }
            page = shelf.add(packed, capacity);
            open.put(kind, page);
            pieces.add(new Piece(kind, page));
        }
    }
}
