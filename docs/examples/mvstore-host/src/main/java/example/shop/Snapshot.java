package example.shop;

import dev.anabranch.Plan;
import dev.anabranch.source.TableIndex;
import dev.anabranch.source.TableSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.h2.mvstore.RootReference;

/** The tables at one moment. MVStore copies a page to change it, so the trees under these roots stay as they are. */
final class Snapshot {
    private static final int SPLIT_ROWS = 8_192;

    private final Map<Table, RootReference<Long, Object[]>> rows = new HashMap<>();
    private final Map<Table, Map<String, RootReference<long[], Boolean>>> indexes = new HashMap<>();

    Snapshot(List<Table> tables) {
        for (Table table : tables) {
            rows.put(table, table.rows.flushAndGetRoot());
            Map<String, RootReference<long[], Boolean>> roots = new HashMap<>();
            table.indexes.forEach((column, index) -> roots.put(column, index.flushAndGetRoot()));
            indexes.put(table, roots);
        }
    }

    Plan scan(Table table) {
        return Plan.scan(source(table, SPLIT_ROWS));
    }

    TableSource source(Table table, int splitRows) {
        return new SnapshotSource(table, rows.get(table), splitRows);
    }

    TableIndex index(Table table, String column) {
        RootReference<long[], Boolean> entries = indexes.get(table).get(column);
        if (entries == null) {
            throw new IllegalArgumentException(table.name + " has no index on " + column);
        }
        return new SnapshotIndex(table, column, entries, rows.get(table));
    }
}
