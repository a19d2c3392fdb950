package dev.anabranch.calcite.jdbc;

import dev.anabranch.calcite.AnabranchTypeSystem;
import java.util.List;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlConformance;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's types, but that decimals which meet in a comparison, a {@code CASE} or a union keep all their digits after
 * the point. Calcite drops those to make room before it, and so finds a sum equal to an average that it is not.
 */
final class ExactTypeFactory extends JavaTypeFactoryImpl {
    ExactTypeFactory(SqlConformance conformance) {
        super(new AnabranchTypeSystem() {
            @Override
            public boolean shouldConvertRaggedUnionTypesToVarying() {
                return conformance.shouldConvertRaggedUnionTypesToVarying();
            }
        });
    }

    @Override
    public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
        RelDataType common = super.leastRestrictive(types, rule);
        if (common == null || !SqlTypeUtil.isDecimal(common) || isJavaType(common)) {
            return common;
        }
        int scale = types.stream()
                .filter(SqlTypeUtil::isDecimal)
                .mapToInt(RelDataType::getScale)
                .max()
                .orElse(0);
        return scale > common.getScale()
                ? createTypeWithNullability(
                        createSqlType(SqlTypeName.DECIMAL, common.getPrecision(), scale), common.isNullable())
                : common;
    }
}
