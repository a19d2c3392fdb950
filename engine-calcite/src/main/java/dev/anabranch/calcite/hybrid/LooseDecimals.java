package dev.anabranch.calcite.hybrid;

import dev.anabranch.error.QueryException;
import dev.anabranch.source.TableSource;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.metadata.RelColumnOrigin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Tells which of Calcite's decimals may not keep to their type. Calcite never holds a value to its column's scale, so a
 * plain {@code DECIMAL} or a {@code BigDecimal} field may have any; and its adapters cut wider types to 19 digits.
 */
final class LooseDecimals {
    private static final int STOCK_DIGITS = RelDataTypeSystem.DEFAULT.getMaxPrecision(SqlTypeName.DECIMAL);

    private LooseDecimals() {}

    /** Refuses a tree with a decimal field that comes from such a column, which no type of the engine is sure to hold. */
    static void refuse(RelNode tree) {
        for (RelDataTypeField field : tree.getRowType().getFieldList()) {
            if (comesFromOne(tree, field.getIndex())) {
                throw QueryException.invalidPlan(
                        "the engine has no decimal without a fixed scale, like " + field.getName());
            }
        }
    }

    private static boolean comesFromOne(RelNode tree, int field) {
        if (!SqlTypeUtil.isDecimal(tree.getRowType().getFieldList().get(field).getType())) {
            return false;
        }
        Set<RelColumnOrigin> origins = tree.getCluster().getMetadataQuery().getColumnOrigins(tree, field);
        if (origins != null && !origins.isEmpty()) {
            return origins.stream()
                    .anyMatch(origin -> isLoose(origin.getOriginTable(), origin.getOriginColumnOrdinal()));
        }
        return Trees.anyNode(
                tree,
                node -> node instanceof TableScan scan
                        && IntStream.range(0, scan.getTable().getRowType().getFieldCount())
                                .anyMatch(column -> isLoose(scan.getTable(), column)));
    }

    private static boolean isLoose(RelOptTable table, int column) {
        RelDataType type = table.getRowType().getFieldList().get(column).getType();
        if (!SqlTypeUtil.isDecimal(type) || table.unwrap(TableSource.class) != null) {
            return false;
        }
        return RelDataTypeFactoryImpl.isJavaType(type)
                || (type.getPrecision() == STOCK_DIGITS
                        && (type.getScale() == 0 || table.unwrap(TranslatableTable.class) != null));
    }
}
