package dev.anabranch.bench.simulate;

import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A table as a host would give it, whose readers wait and fail as its surroundings decide. */
final class SimulatedSource implements TableSource {
    private final Table table;
    private final Surroundings surroundings;

    SimulatedSource(Table table, Surroundings surroundings) {
        this.table = table;
        this.surroundings = surroundings;
    }

    @Override
    public Schema schema() {
        return table.schema();
    }

    @Override
    public List<SortKey> order() {
        return table.order();
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        List<Split> splits = new ArrayList<>();
        for (List<List<@Nullable Object>> rows : table.splits()) {
            splits.add(() -> open(request, rows.iterator()));
        }
        return splits;
    }

    private SplitReader open(ScanRequest request, Iterator<List<@Nullable Object>> rows) {
        surroundings.sourceCalled();
        surroundings.opened();
        SplitReader reader = request.readRows(row -> {
            if (!rows.hasNext()) {
                return false;
            }
            List<@Nullable Object> values = rows.next();
            for (int i = 0; i < values.size(); i++) {
                row.set(i, values.get(i));
            }
            return true;
        });
        return new SplitReader() {
            @Override
            public @Nullable CompletionStage<?> pending() {
                return surroundings.delay();
            }

            @Override
            public @Nullable Batch next() {
                surroundings.sourceCalled();
                return reader.next();
            }

            @Override
            public void close() {
                surroundings.closed();
                surroundings.sourceCalled();
            }
        };
    }
}
