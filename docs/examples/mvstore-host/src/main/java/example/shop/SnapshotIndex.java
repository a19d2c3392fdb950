package example.shop;

import dev.anabranch.source.TableIndex;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.RowWriter;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.h2.mvstore.RootReference;

/** One index of a snapshot, in which a join looks rows up. */
record SnapshotIndex(
        Table table, String column, RootReference<long[], Boolean> entries, RootReference<Long, Object[]> rows)
        implements TableIndex {
    @Override
    public String name() {
        return table.name + " by " + column;
    }

    @Override
    public Schema schema() {
        return table.schema;
    }

    @Override
    public List<String> keys() {
        return List.of(column);
    }

    @Override
    public Cursor open() {
        return new Cursor() {
            private Iterator<long[]> found = Collections.emptyIterator();

            @Override
            public void seek(Row key) {
                long value = key.getLong(column);
                found = new org.h2.mvstore.Cursor<>(
                        entries, new long[] {value, Long.MIN_VALUE}, new long[] {value, Long.MAX_VALUE});
            }

            @Override
            public boolean next(RowWriter out) {
                if (!found.hasNext()) {
                    return false;
                }
                Table.copy(table.rows.get(rows.root, found.next()[1]), out);
                return true;
            }
        };
    }
}
