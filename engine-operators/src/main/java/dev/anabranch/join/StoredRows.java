package dev.anabranch.join;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Selector;
import java.util.ArrayList;
import java.util.List;

/**
 * Right rows in a store, known by their addresses. Many lanes may flag matches at once: all write the same value, and
 * the flags count only after a {@link ProbeBarrier}.
 */
final class StoredRows implements RightRows {
    final RowStore store;
    private final int flagWord;

    /** A row holds these columns, then its flag if the kind needs one, then a spare word if it is linked. */
    StoredRows(List<Column> columns, JoinKind kind, boolean isLinked, MemoryAccount memory) {
        List<Column> stored = new ArrayList<>();
        columns.forEach(column -> stored.add(column.renamed("column " + stored.size())));
        if (kind.tracksRight()) {
            stored.add(Column.notNull("matched", Type.BIGINT));
        }
        if (isLinked) {
            stored.add(Column.notNull("link", Type.BIGINT));
        }
        store = new RowStore(new RowLayout(Schema.of(stored)), memory);
        flagWord = kind.tracksRight() ? store.layout().word(columns.size()) : -1;
    }

    @Override
    public Batch read(int[] columns, int[] rows, int count, BatchBuffer buffer, Selector selector) {
        return store.read(columns, rows, 0, count, buffer);
    }

    @Override
    public boolean isMatched(int row) {
        return store.word(row, flagWord) != 0;
    }

    @Override
    public void setMatched(int row) {
        // Writing to a hot row again and again would bounce its cache line between cores.
        if (!isMatched(row)) {
            store.setWord(row, flagWord, 1);
        }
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
