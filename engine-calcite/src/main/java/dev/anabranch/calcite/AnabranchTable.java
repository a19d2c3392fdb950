package dev.anabranch.calcite;

import dev.anabranch.calcite.hybrid.HostPlans;
import dev.anabranch.calcite.translate.SqlTypes;
import dev.anabranch.source.TableSource;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A {@link TableSource} as a Calcite table. The driver scans its splits in parallel, offers it filters and plans with
 * its statistics. Stock Calcite can read it too, on one thread.
 */
public final class AnabranchTable extends AbstractTable implements ProjectableFilterableTable {
    private final TableSource source;

    private AnabranchTable(TableSource source) {
        this.source = Objects.requireNonNull(source);
    }

    public static AnabranchTable of(TableSource source) {
        return new AnabranchTable(source);
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
        return SqlTypes.toRowType(source.schema(), types);
    }

    @Override
    public Statistic getStatistic() {
        return new Statistic() {
            @Override
            public @Nullable Double getRowCount() {
                OptionalLong count = source.rowCount();
                return count.isPresent() ? Double.valueOf((double) count.getAsLong()) : null;
            }

            @Override
            public boolean isKey(ImmutableBitSet columns) {
                return columns.asList().stream()
                        .anyMatch(column ->
                                source.isUnique(source.schema().column(column).name()));
            }

            @Override
            public List<RelCollation> getCollations() {
                return List.of();
            }
        };
    }

    @Override
    public Enumerable<@Nullable Object[]> scan(DataContext context, List<RexNode> filters, int @Nullable [] fields) {
        return HostPlans.scan(source, context, filters, fields);
    }

    @Override
    public <C> @Nullable C unwrap(Class<C> wanted) {
        return wanted != Object.class && wanted.isAssignableFrom(TableSource.class)
                ? wanted.cast(source)
                : super.unwrap(wanted);
    }
}
