package dev.anabranch.bench.sql;

import dev.anabranch.bench.harness.Dice;
import dev.anabranch.expression.Expression;
import dev.anabranch.source.Bounds;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Schema;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** A small table that claims random sizes, so that plans meant for large and unequal tables are checked too. */
record Misstated(MemoryTable table, long seed) implements TableSource {
    private static final int MOST_ROWS = 10_000_000;
    private static final int SMALLEST_SHARE = 1_000;

    private Dice about(Object topic) {
        return new Dice(seed + topic.toString().hashCode());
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
    public List<Split> splits(ScanRequest request) {
        return table.splits(request);
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(about("rows").upTo(MOST_ROWS));
    }

    @Override
    public OptionalLong distinctCount(String column) {
        return OptionalLong.of(about(column).upTo((int) rowCount().orElseThrow()));
    }

    @Override
    public boolean isUnique(String column) {
        return table.isUnique(column);
    }

    @Override
    public Optional<Bounds> bounds(String column) {
        return table.bounds(column);
    }

    @Override
    public OptionalDouble selectivity(Expression condition) {
        return OptionalDouble.of(1.0 / about(condition).upTo(SMALLEST_SHARE));
    }
}
