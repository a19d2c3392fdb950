package dev.anabranch.join;

import dev.anabranch.operator.OperatorContext;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The build side of a hash join, shared by all lanes. A stored row holds the keys, the other columns that are given,
 * and a link to the next row in its chain. Each building lane fills a store of its own; the index is chosen once all
 * keys have been seen.
 */
final class JoinTable {
    private final OperatorContext context;
    private final int keyCount;
    private final List<String> storedNames;
    private final RowStore rows;
    private final boolean hasIntegerKey;
    private long minKey = Long.MAX_VALUE;
    private long maxKey = Long.MIN_VALUE;
    private @Nullable JoinIndex index;

    JoinTable(OperatorContext context, JoinColumns join) {
        this.context = context;
        Schema input = context.inputSchema(1);
        keyCount = join.rightKeys().size();
        storedNames = new ArrayList<>(join.rightKeys());
        join.right(input).names().stream()
                .filter(name -> !join.rightKeys().contains(name))
                .forEach(storedNames::add);
        List<Column> stored = new ArrayList<>();
        for (int i = 0; i < storedNames.size(); i++) {
            Column column = input.column(storedNames.get(i));
            stored.add(new Column("column " + i, column.type(), i >= keyCount && column.isNullable()));
        }
        stored.add(Column.notNull("link", Type.BIGINT));
        rows = new RowStore(new RowLayout(Schema.of(stored)), context.memory());
        hasIntegerKey = keyCount == 1
                && stored.get(0).type().isOneInteger()
                && context.inputSchema(0).column(join.leftKeys().get(0)).type().isOneInteger();
    }

    int keyCount() {
        return keyCount;
    }

    boolean hasIntegerKey() {
        return hasIntegerKey;
    }

    /** The input columns that a row stores. */
    int[] storedColumns() {
        return context.inputSchema(1).indexesOf(storedNames);
    }

    /** Where these input columns lie in a stored row. */
    int[] columnsOf(Schema given) {
        return given.names().stream().mapToInt(storedNames::indexOf).toArray();
    }

    RowStore newStore() {
        return new RowStore(rows.layout(), context.memory());
    }

    /** Takes over a lane's rows, whose integer keys, if they are such, lie between these bounds. */
    synchronized void add(RowStore laneRows, long min, long max) {
        rows.absorb(laneRows);
        minKey = Math.min(minKey, min);
        maxKey = Math.max(maxKey, max);
    }

    /** All rows, once every lane has added its own. */
    RowStore rows() {
        return rows;
    }

    synchronized JoinIndex index() {
        if (index == null) {
            index = hasIntegerKey && DenseIndex.suits(minKey, maxKey, rows.rowCount())
                    ? new DenseIndex(rows, context.memory(), minKey, maxKey)
                    : new HashedIndex(rows, context.memory(), keyCount, context.seed());
        }
        return index;
    }

    synchronized void close() {
        rows.clear();
        if (index != null) {
            index.close();
        }
    }
}
