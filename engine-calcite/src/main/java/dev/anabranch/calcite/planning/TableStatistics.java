package dev.anabranch.calcite.planning;

import dev.anabranch.expression.Expression;
import dev.anabranch.source.TableSource;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.Table;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** What sources say of their rows: a {@link TableSource} itself, or another table through Calcite's statistics. */
final class TableStatistics {
    private static final double ROWS_IF_UNKNOWN = 10_000;

    private final BiFunction<RexNode, TableSource, Optional<Expression>> translation;

    TableStatistics(BiFunction<RexNode, TableSource, Optional<Expression>> translation) {
        this.translation = translation;
    }

    static double rows(Op.Source source) {
        if (source.rel() instanceof Values values) {
            return values.tuples.size();
        }
        TableSource ours = unwrap(source, TableSource.class);
        if (ours != null) {
            return ours.rowCount().stream().asDoubleStream().findAny().orElse(ROWS_IF_UNKNOWN);
        }
        Table table = unwrap(source, Table.class);
        Double rows = table == null ? null : table.getStatistic().getRowCount();
        return rows == null ? ROWS_IF_UNKNOWN : rows;
    }

    static OptionalDouble distinctCount(Op.Source source, int column) {
        TableSource ours = unwrap(source, TableSource.class);
        OptionalLong count = ours == null ? OptionalLong.empty() : ours.distinctCount(name(ours, source, column));
        if (count.isPresent()) {
            return OptionalDouble.of((double) count.getAsLong());
        }
        return isUnique(source, ImmutableBitSet.of(column)) ? OptionalDouble.of(rows(source)) : OptionalDouble.empty();
    }

    /** Whether no two rows have the same values, none NULL, in some columns. Those of other tables are ignored. */
    static boolean isUnique(Op.Source source, ImmutableBitSet columns) {
        List<Integer> own = source.fields().stream().filter(columns::get).toList();
        TableSource ours = unwrap(source, TableSource.class);
        if (ours != null) {
            return own.stream().anyMatch(column -> ours.isUnique(name(ours, source, column)));
        }
        return source.rel() instanceof LogicalTableScan scan
                && scan.getTable()
                        .isKey(ImmutableBitSet.of(
                                own.stream().map(source.fields()::indexOf).toList()));
    }

    OptionalDouble selectivity(Op.Source source, RexNode condition) {
        TableSource ours = unwrap(source, TableSource.class);
        if (ours == null) {
            return OptionalDouble.empty();
        }
        return translation
                .apply(Rexes.renamed(condition, source.fields()::indexOf), ours)
                .map(ours::selectivity)
                .orElse(OptionalDouble.empty());
    }

    private static String name(TableSource table, Op.Source source, int column) {
        return table.schema().column(source.fields().indexOf(column)).name();
    }

    private static <T> @Nullable T unwrap(Op.Source source, Class<T> type) {
        return source.rel() instanceof TableScan scan ? scan.getTable().unwrap(type) : null;
    }
}
