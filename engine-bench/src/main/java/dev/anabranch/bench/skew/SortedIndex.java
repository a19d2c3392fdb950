package dev.anabranch.bench.skew;

import dev.anabranch.bench.harness.Scans;
import dev.anabranch.source.TableIndex;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.RowWriter;
import java.util.Arrays;
import java.util.List;

/** A host's index on a table of distinct, rising BIGINT keys and one BIGINT value, found by binary search. */
public final class SortedIndex implements TableIndex {
    private final Schema schema;
    private final long[] keys;
    private final long[] values;

    /** Indexes the first column, and keeps the second. */
    public SortedIndex(MemoryTable table) {
        schema = Schema.of(table.schema().columns().subList(0, 2));
        keys = new long[(int) table.rowCount().orElseThrow()];
        values = new long[keys.length];
        int[] at = {0};
        Scans.forEachBatch(table, schema, batch -> {
            batch.column(0).readLongs(null, 0, batch.rowCount(), keys, at[0]);
            batch.column(1).readLongs(null, 0, batch.rowCount(), values, at[0]);
            at[0] += batch.rowCount();
        });
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public List<String> keys() {
        return schema.names().subList(0, 1);
    }

    @Override
    public Cursor open() {
        return new Cursor() {
            private int found = -1;

            @Override
            public void seek(Row key) {
                found = Arrays.binarySearch(keys, key.getLong(schema.column(0).name()));
            }

            @Override
            public boolean next(RowWriter row) {
                if (found < 0) {
                    return false;
                }
                row.setLong(0, keys[found]).setLong(1, values[found]);
                found = -1;
                return true;
            }
        };
    }
}
