package dev.anabranch.calcite;

import dev.anabranch.type.Type;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The driver's default type system. It is Calcite's, but that decimals have up to 38 digits, and sums, averages and
 * quotients get types that hold them.
 */
public class AnabranchTypeSystem extends RelDataTypeSystemImpl {
    public static final AnabranchTypeSystem INSTANCE = new AnabranchTypeSystem();

    /** Calcite's own most, and so what a plain {@code DECIMAL} means. A product's scale is not raised past it. */
    private static final int STOCK_DIGITS = 19;

    /** Calcite computes quotients to so many significant digits, whatever their type says. */
    private static final int QUOTIENT_SCALE = 16;

    private static final int AVERAGE_SCALE = 6;

    protected AnabranchTypeSystem() {}

    @Override
    public int getMaxPrecision(SqlTypeName name) {
        return name == SqlTypeName.DECIMAL ? Type.MAX_PRECISION : super.getMaxPrecision(name);
    }

    @Override
    public int getMaxScale(SqlTypeName name) {
        return name == SqlTypeName.DECIMAL ? Type.MAX_PRECISION : super.getMaxScale(name);
    }

    @Override
    public int getDefaultPrecision(SqlTypeName name) {
        return name == SqlTypeName.DECIMAL ? STOCK_DIGITS : super.getDefaultPrecision(name);
    }

    @Override
    public RelDataType deriveSumType(RelDataTypeFactory types, RelDataType argument) {
        return switch (argument.getSqlTypeName()) {
            case TINYINT, SMALLINT, INTEGER -> like(argument, types.createSqlType(SqlTypeName.BIGINT), types);
            case REAL -> like(argument, types.createSqlType(SqlTypeName.DOUBLE), types);
            default -> super.deriveSumType(types, argument);
        };
    }

    /** Also the type of variances and standard deviations. */
    @Override
    public RelDataType deriveAvgAggType(RelDataTypeFactory types, RelDataType argument) {
        if (hasScale(argument)) {
            return like(argument, widest(Math.max(AVERAGE_SCALE, argument.getScale()), types), types);
        }
        return SqlTypeName.INT_TYPES.contains(argument.getSqlTypeName())
                        || argument.getSqlTypeName() == SqlTypeName.REAL
                ? like(argument, types.createSqlType(SqlTypeName.DOUBLE), types)
                : argument;
    }

    @Override
    public RelDataType deriveCovarType(RelDataTypeFactory types, RelDataType first, RelDataType second) {
        return deriveAvgAggType(types, first);
    }

    @Override
    public @Nullable RelDataType deriveDecimalDivideType(RelDataTypeFactory types, RelDataType a, RelDataType b) {
        RelDataType stock = super.deriveDecimalDivideType(types, a, b);
        return stock == null ? null : widest(Math.max(QUOTIENT_SCALE, Math.max(a.getScale(), b.getScale())), types);
    }

    @Override
    public @Nullable RelDataType deriveDecimalMultiplyType(RelDataTypeFactory types, RelDataType a, RelDataType b) {
        RelDataType stock = super.deriveDecimalMultiplyType(types, a, b);
        int most = Math.max(STOCK_DIGITS, Math.max(a.getScale(), b.getScale()));
        return stock != null && a.getPrecision() + b.getPrecision() > Type.MAX_PRECISION && stock.getScale() > most
                ? widest(most, types)
                : stock;
    }

    private static boolean hasScale(RelDataType type) {
        return type.getSqlTypeName() == SqlTypeName.DECIMAL && !RelDataTypeFactoryImpl.isJavaType(type);
    }

    private static RelDataType widest(int scale, RelDataTypeFactory types) {
        return types.createSqlType(SqlTypeName.DECIMAL, Type.MAX_PRECISION, scale);
    }

    private static RelDataType like(RelDataType argument, RelDataType result, RelDataTypeFactory types) {
        return types.createTypeWithNullability(result, argument.isNullable());
    }
}
