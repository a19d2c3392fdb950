package dev.anabranch.join;

import dev.anabranch.store.Address;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Selector;
import java.util.List;

/**
 * Right rows in a store, known by their addresses. Many lanes may flag matches at once, and the flags count only
 * after a {@link ProbeBarrier}.
 */
final class StoredRows implements RightRows {
    final RowStore store;
    private final int flagWord;
    /** Whether lanes that flag a row at once write different bits, or have to know which was first. */
    private final boolean flagsAtomically;

    /** A row holds the flagged columns, and then a spare word if it is linked. */
    StoredRows(JoinShape shape, boolean isLinked) {
        JoinKind kind = shape.spec.kind();
        Schema columns = isLinked
                ? shape.flagged.plus(List.of(Column.notNull(new SpareNames(shape.flagged).like("link"), Type.BIGINT)))
                : shape.flagged;
        store = new RowStore(new RowLayout(columns), shape.context.memory());
        flagsAtomically = kind.isNullAware() || kind.isScalar();
        flagWord = kind.tracksRight() ? store.layout().word(shape.stored.size()) : -1;
    }

    @Override
    public Batch read(int[] columns, int[] rows, int count, BatchBuffer buffer, Selector selector) {
        return store.read(columns, rows, 0, count, buffer);
    }

    @Override
    public byte markOf(int row) {
        long flags = store.word(row, flagWord);
        return (flags & Marks.MATCHED) != 0 ? Marks.MATCHED : (byte) flags;
    }

    @Override
    public boolean mark(int row, byte mark) {
        // Writing to a hot row again and again would bounce its cache line between cores.
        if ((store.word(row, flagWord) & mark) != 0) {
            return false;
        } else if (!flagsAtomically) {
            store.setWord(row, flagWord, mark);
            return true;
        }
        long[] page = store.pages()[Address.page(row)];
        return ((long) JoinIndex.WORDS.getAndBitwiseOr(page, Address.word(row) + flagWord, (long) mark) & mark) == 0;
    }

    /** Lists up to {@code most} rows as finished, from a position to before a page; returns the position after them. */
    int listFinished(int position, int endPage, Pairs pairs, int most) {
        pairs.begin(Pairs.Role.FINISHED_RIGHT, this, most);
        pairs.count = store.list(position, endPage, pairs.rightRows, 0, most);
        return pairs.count == 0
                ? position
                : pairs.rightRows[pairs.count - 1] + store.layout().width();
    }
}
