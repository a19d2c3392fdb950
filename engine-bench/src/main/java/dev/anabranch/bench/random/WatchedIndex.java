package dev.anabranch.bench.random;

import dev.anabranch.source.RowCursor;
import dev.anabranch.source.TableIndex;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.RowWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A hash index of some rows, whose cursors fail as its hazards decide. */
final class WatchedIndex implements TableIndex {
    private final Schema schema;
    private final List<String> keys;
    private final Map<List<Object>, List<List<@Nullable Object>>> byKey;
    private final Hazards hazards;

    WatchedIndex(Schema schema, List<String> keys, List<List<@Nullable Object>> rows, Hazards hazards) {
        this.schema = schema;
        this.keys = keys;
        this.hazards = hazards;
        int[] columns = schema.indexesOf(keys);
        byKey = rows.stream()
                .collect(Collectors.groupingBy(
                        row -> RandomValues.asKey(Arrays.stream(columns).mapToObj(row::get))));
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public List<String> keys() {
        return keys;
    }

    @Override
    public Cursor open() {
        hazards.sourceCalled();
        hazards.opened();
        return new Cursor() {
            private RowCursor found = row -> false;

            @Override
            public void seek(Row key) {
                hazards.sourceCalled();
                found = RandomValues.cursor(byKey.getOrDefault(RandomValues.asKey(key.values().stream()), List.of())
                        .iterator());
            }

            @Override
            public boolean next(RowWriter row) {
                return found.next(row);
            }

            @Override
            public void close() {
                hazards.closed();
                hazards.sourceCalled();
            }
        };
    }
}
