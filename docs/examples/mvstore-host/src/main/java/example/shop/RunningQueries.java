package example.shop;

import dev.anabranch.Engine;
import dev.anabranch.profile.QuerySummary;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.RowWriter;
import java.util.List;

/** A system table of the queries that are running when it is scanned, its own among them. */
record RunningQueries(Engine engine) implements TableSource {
    @Override
    public Schema schema() {
        return Schema.of(
                Column.notNull("id", Type.BIGINT),
                Column.notNull("label", Type.VARCHAR),
                Column.notNull("millis", Type.BIGINT),
                Column.notNull("rows", Type.BIGINT),
                Column.notNull("peak_bytes", Type.BIGINT));
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        return List.of(() -> request.readRows(engine.monitor().runningQueries().iterator(), RunningQueries::copy));
    }

    private static void copy(QuerySummary query, RowWriter out) {
        out.setLong(0, query.id())
                .set(1, query.label())
                .setLong(2, query.elapsed().toMillis())
                .setLong(3, query.rows())
                .setLong(4, query.peakMemoryBytes());
    }
}
