package dev.anabranch.join;

import dev.anabranch.aggregate.GroupIndex;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Runs} of a table by a counting sort, a small step at a time. For one thread at a time. */
final class RunBuilder {
    private static final int ROWS_PER_STEP = 4096;
    private static final int WORDS_PER_STEP = 4 * ROWS_PER_STEP;

    /** The most that a row costs beyond its copies: slots in two indexes, and places in two lists. */
    private static final int WORKING_BYTES_PER_ROW = 64;

    private final JoinTable table;
    private final RowStore stored;
    private final MemoryAccount memory;
    private final int[] keyColumns;
    private final int[] allColumns;
    private final int runWord;
    private final GroupIndex distinct;

    /** A row for each different key: the key, its run, and a link for the index. */
    private final RowStore keys;

    private final BatchBuffer keyBuffer;
    private final BatchBuffer rowBuffer;
    private final BatchBuffer copy;
    private final int[] addresses = new int[ROWS_PER_STEP];

    // The key of each stored row in turn, and the stored rows in the order of the runs.
    private int[] keyOfRow;
    private int[] rowsByRun;

    private @Nullable JoinIndex index;
    private long reservedBytes;

    /** Each does a step's work, and says whether it is over. */
    private final Queue<BooleanSupplier> phases =
            new ArrayDeque<>(List.of(this::count, this::space, this::place, this::copy, this::buildIndex));

    // How far the phase has got, in the store that it reads and in the table's rows.
    private int position;
    private int rowsDone;

    RunBuilder(JoinTable table) {
        this.table = table;
        JoinShape shape = table.shape;
        stored = table.rows.store;
        memory = shape.context.memory();
        keyColumns = IntStream.range(0, shape.leftKeys.length).toArray();
        allColumns = IntStream.range(0, shape.stored.size()).toArray();
        Schema keySchema = Schema.of(shape.stored.columns().subList(0, keyColumns.length));
        SpareNames names = new SpareNames(keySchema);
        keys = new RowStore(
                new RowLayout(keySchema.plus(List.of(
                        Column.notNull(names.like("run"), Type.BIGINT),
                        Column.notNull(names.like("link"), Type.BIGINT)))),
                memory);
        runWord = keys.layout().word(keyColumns.length);
        distinct = new GroupIndex(keyColumns.length, (_, _, _) -> {}, memory);
        distinct.setSeed(shape.context.seed());
        keyBuffer = new BatchBuffer(keySchema);
        rowBuffer = new BatchBuffer(shape.stored);
        copy = new BatchBuffer(shape.stored);
        keyOfRow = new int[Math.toIntExact(stored.rowCount())];
        rowsByRun = new int[keyOfRow.length];
    }

    /** The most memory that it takes. The keys may be as large as the rows, and a growing copy twice that. */
    static long bytesFor(RowStore rows) {
        return 3 * rows.bytes() + WORKING_BYTES_PER_ROW * rows.rowCount();
    }

    /** Takes a step, and returns the runs if that was the last. */
    @Nullable
    Runs step() {
        if (phases.element().getAsBoolean()) {
            phases.remove();
            position = 0;
            rowsDone = 0;
        }
        long bytes = copy.retainedBytes() + (long) Integer.BYTES * (keyOfRow.length + rowsByRun.length);
        memory.reserve(Math.max(0, bytes - reservedBytes));
        memory.release(Math.max(0, reservedBytes - bytes));
        reservedBytes = bytes;
        return phases.isEmpty() ? new Runs(Objects.requireNonNull(index), runWord, copy.batch()) : null;
    }

    private int listNext(RowStore store) {
        return store.list(position, store.pageCount(), addresses, 0, addresses.length);
    }

    /** Moves past so many of the listed rows, and returns whether all the table's rows are dealt with. */
    private boolean pass(RowStore store, int listed) {
        position = addresses[listed - 1] + store.layout().width();
        return rowsDone == stored.rowCount();
    }

    /** Finds each row's key, and counts the rows of each. */
    private boolean count() {
        Batch batch = stored.read(keyColumns, addresses, 0, listNext(stored), keyBuffer);
        int[] found = distinct.findOrAdd(batch, keys);
        for (int i = 0; i < batch.rowCount(); i++) {
            keyOfRow[rowsDone++] = found[i];
            keys.setWord(found[i], runWord, keys.word(found[i], runWord) + 1);
        }
        return pass(stored, batch.rowCount());
    }

    /** Gives each key the start of its run. */
    private boolean space() {
        distinct.clear(0);
        int listed = listNext(keys);
        for (int i = 0; i < listed; i++) {
            int length = Runs.length(keys.word(addresses[i], runWord));
            keys.setWord(addresses[i], runWord, Runs.run(rowsDone, 0));
            rowsDone += length;
        }
        return pass(keys, listed);
    }

    /** Lists the rows by run. */
    private boolean place() {
        int listed = listNext(stored);
        for (int i = 0; i < listed; i++) {
            int key = keyOfRow[rowsDone++];
            long run = keys.word(key, runWord);
            rowsByRun[Runs.start(run) + Runs.length(run)] = addresses[i];
            keys.setWord(key, runWord, run + 1);
        }
        return pass(stored, listed);
    }

    private boolean copy() {
        keyOfRow = Scratch.NO_INTS;
        int most = Math.min(Math.ceilDiv(WORDS_PER_STEP, stored.layout().width()), rowsByRun.length - rowsDone);
        Batch batch = stored.read(allColumns, rowsByRun, rowsDone, most, rowBuffer);
        copy.append(batch, null, 0, batch.rowCount());
        rowsDone += batch.rowCount();
        return rowsDone == rowsByRun.length;
    }

    private boolean buildIndex() {
        if (index == null) {
            rowsByRun = Scratch.NO_INTS;
            index = table.newIndex(keys, (long) JoinTable.INDEX_BYTES_PER_ROW * stored.rowCount());
        }
        return index.building().help() == null;
    }

    /** Gives back all memory, that of the runs too. */
    void close() {
        if (index != null) {
            index.close();
        }
        distinct.clear(0);
        keys.clear();
        memory.release(reservedBytes);
    }
}
