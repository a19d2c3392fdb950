package dev.anabranch.join;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored right input of a hash or nested-loop join, shared by all lanes. A row holds the keys and then the other
 * columns. Each building lane fills stores of its own; the index is chosen once all keys have been seen.
 */
final class JoinTable implements OperatorFactory {
    final JoinSpec spec;

    /** The rows that can match. */
    final StoredRows rows;

    /** The rows that cannot, because a key is NULL. They are kept only for a kind that has a use for them. */
    final StoredRows unkeyed;

    final boolean keepsUnkeyed;
    final boolean hasIntegerKey;
    /** Whether one lane has it to itself. */
    final boolean isPrivate;
    final ProbeBarrier barrier = new ProbeBarrier();

    /** The input columns that a row stores. */
    final int[] storedColumns;

    private final OperatorContext context;
    private final Schema stored;
    private long minKey = Long.MAX_VALUE;
    private long maxKey = Long.MIN_VALUE;
    private @Nullable JoinIndex index;

    JoinTable(OperatorContext context, JoinSpec spec, boolean isPrivate) {
        this.isPrivate = isPrivate;
        this.context = context;
        this.spec = spec;
        Schema input = context.inputSchema(1);
        List<String> keys = spec.keys(1);
        List<String> names = new ArrayList<>(keys);
        input.names().stream().filter(name -> !keys.contains(name)).forEach(names::add);
        storedColumns = input.indexesOf(names);
        keepsUnkeyed = spec.kind().tracksRight() || spec.kind().isNullAware();
        SpareNames spare = new SpareNames(input);
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            Column column = input.column(names.get(i));
            boolean losesNulls =
                    i < keys.size() && !keepsUnkeyed && !spec.keys().get(i).isNullSafe();
            // A column that is a key twice is stored twice, and read from its first place.
            boolean isCopy = i < keys.size() && keys.indexOf(column.name()) < i;
            String name = isCopy ? spare.like(column.name()) : column.name();
            columns.add(new Column(name, column.type(), column.isNullable() && !losesNulls));
        }
        stored = Schema.of(columns);
        rows = new StoredRows(columns, spec.kind(), !keys.isEmpty(), context.memory());
        unkeyed = new StoredRows(columns, spec.kind(), false, context.memory());
        hasIntegerKey = keys.size() == 1
                && !spec.keys().get(0).isNullSafe()
                && columns.get(0).type().isOneInteger()
                && context.inputSchema(0)
                        .column(spec.keys().get(0).left())
                        .type()
                        .isOneInteger();
    }

    @Override
    public Operator openSink(int input, LaneContext lane) {
        return new TableBuild(this, lane.input(0), context.memory());
    }

    @Override
    public Operator open(LaneContext lane) {
        
        return new Join(
                context,
                spec,
                lane.input(0),
                stored,
                (pairs, marks) -> new TableProbe(context, this, lane, pairs, marks));
    }

    /** Takes over a lane's rows, whose integer keys, if they are such, lie between these bounds. */
    synchronized void add(RowStore laneRows, RowStore laneUnkeyed, long min, long max) {
        rows.store.absorb(laneRows);
        unkeyed.store.absorb(laneUnkeyed);
        minKey = Math.min(minKey, min);
        maxKey = Math.max(maxKey, max);
    }

    synchronized JoinIndex index() {
        if (index == null) {
            index = hasIntegerKey && DenseIndex.suits(minKey, maxKey, rows.store.rowCount())
                    ? new DenseIndex(rows.store, context.memory(), minKey, maxKey)
                    : new HashedIndex(rows.store, context.memory(), spec.keys().size(), context.seed());
        }
        return index;
    }

    @Override
    public synchronized void close() {
        rows.store.clear();
        unkeyed.store.clear();
        if (index != null) {
            index.close();
        }
    }
}
