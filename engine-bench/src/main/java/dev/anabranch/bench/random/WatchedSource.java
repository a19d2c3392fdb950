package dev.anabranch.bench.random;

import dev.anabranch.expression.Expression;
import dev.anabranch.source.Blocking;
import dev.anabranch.source.Bounds;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A table whose readers wait and fail as its hazards decide. */
public final class WatchedSource implements TableSource {
    private final TableSource table;
    private final Hazards hazards;

    public WatchedSource(TableSource table, Hazards hazards) {
        this.table = table;
        this.hazards = hazards;
    }

    @Override
    public String name() {
        return table.name();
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
    public Blocking blocking() {
        return hazards.blocking();
    }

    @Override
    public OptionalLong rowCount() {
        return table.rowCount();
    }

    @Override
    public Optional<Bounds> bounds(String column) {
        return table.bounds(column);
    }

    @Override
    public OptionalDouble selectivity(Expression condition) {
        return table.selectivity(condition);
    }

    @Override
    public FilterSupport supports(Expression condition) {
        return table.supports(condition);
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        return table.splits(request).stream()
                .<Split>map(split -> () -> open(split))
                .toList();
    }

    private SplitReader open(Split split) {
        hazards.sourceCalled();
        hazards.opened();
        SplitReader reader = split.open();
        return new SplitReader() {
            @Override
            public @Nullable CompletionStage<?> pending() {
                return hazards.delay();
            }

            @Override
            public @Nullable Batch next() {
                hazards.sourceCalled();
                return reader.next();
            }

            @Override
            public void close() {
                reader.close();
                hazards.closed();
                hazards.sourceCalled();
            }
        };
    }
}
