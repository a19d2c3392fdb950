package example.shop;

import dev.anabranch.expression.Expression;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.Page;
import org.h2.mvstore.RootReference;

/** One table of a snapshot, which lanes scan in ranges of keys. */
record SnapshotSource(Table table, RootReference<Long, Object[]> rows, int splitRows) implements TableSource {
    @Override
    public String name() {
        return table.name;
    }

    @Override
    public Schema schema() {
        return table.schema;
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(rows.getTotalCount());
    }

    @Override
    public List<SortKey> order() {
        return List.of(SortKey.asc(table.keyColumn()));
    }

    @Override
    public boolean isUnique(String column) {
        return column.equals(table.keyColumn());
    }

    @Override
    public FilterSupport supports(Expression condition) {
        return KeyRange.of(condition, table.keyColumn()).isPresent() ? FilterSupport.EXACT : FilterSupport.NONE;
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        KeyRange wanted = request.filters().stream()
                .map(filter -> KeyRange.of(filter, table.keyColumn()).orElseThrow())
                .reduce(KeyRange.ALL, KeyRange::and);
        List<Split> splits = new ArrayList<>();
        cut(rows.root, wanted, request, splits);
        return splits;
    }

    /** Follows the tree down to pages of few enough rows, so that splits are even however the keys are spread. */
    private void cut(Page<Long, Object[]> page, KeyRange keys, ScanRequest request, List<Split> splits) {
        if (keys.isEmpty()) {
            return;
        }
        if (page.isLeaf() || page.getTotalCount() <= splitRows) {
            splits.add(() -> read(keys, request));
            return;
        }
        for (int child = 0; child <= page.getKeyCount(); child++) {
            long first = child == 0 ? Long.MIN_VALUE : page.getKey(child - 1);
            long last = child == page.getKeyCount() ? Long.MAX_VALUE : page.getKey(child) - 1;
            cut(page.getChildPage(child), keys.and(new KeyRange(first, last)), request, splits);
        }
    }

    private SplitReader read(KeyRange keys, ScanRequest request) {
        Cursor<Long, Object[]> cursor = new Cursor<>(rows, keys.first(), keys.last());
        return request.readRows(cursor, (key, out) -> Table.copy(cursor.getValue(), out));
    }
}
