package example.shop;

import dev.anabranch.type.Schema;
import dev.anabranch.vector.RowWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.type.LongDataType;

/** A tree of rows by key, and a tree of {@code {value, key}} pairs for each index. Change it inside {@link Database#write}. */
final class Table {
    final String name;
    final Schema schema;
    final MVMap<Long, Object[]> rows;
    final Map<String, MVMap<long[], Boolean>> indexes = new HashMap<>();

    Table(MVStore store, String name, Schema schema, List<String> indexed) {
        this.name = name;
        this.schema = schema;
        rows = store.openMap(name, new MVMap.Builder<Long, Object[]>().keyType(LongDataType.INSTANCE));
        indexed.forEach(column -> indexes.put(column, store.openMap(name + "." + column)));
    }

    String keyColumn() {
        return schema.column(0).name();
    }

    /** Adds a row. A TIMESTAMP is stored as the engine holds it, in microseconds. */
    void insert(Object... row) {
        long key = (Long) row[0];
        if (rows.putIfAbsent(key, row) != null) {
            throw new IllegalArgumentException(name + " already has the key " + key);
        }
        indexes.forEach((column, index) -> index.put(new long[] {(Long) row[schema.indexOf(column)], key}, true));
    }

    /** Adds to a BIGINT that has no index, atomically, and says whether there is such a row. */
    boolean add(long key, String column, long amount) {
        int position = schema.indexOf(column);
        if (position == 0 || indexes.containsKey(column)) {
            throw new IllegalArgumentException("rows are found by " + column + ", so it cannot change");
        }
        // Snapshots still read the old array.
        return rows.computeIfPresent(key, (unused, old) -> {
                    Object[] row = old.clone();
                    row[position] = Math.addExact((Long) old[position], amount);
                    return row;
                })
                != null;
    }

    /** Hands a stored row to the engine, which drops the columns that its query does not read. */
    static void copy(Object[] row, RowWriter out) {
        for (int column = 0; column < row.length; column++) {
            if (!out.wants(column)) {
                continue;
            }
            if (row[column] instanceof Long number) {
                out.setLong(column, number);
            } else {
                out.set(column, row[column]);
            }
        }
    }
}
