package dev.anabranch.calcite.translate;

import dev.anabranch.error.QueryException;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Which of the engine's types holds each of Calcite's, and the reverse. */
public final class SqlTypes {
    /** Calcite holds times as milliseconds. */
    private static final int TIMESTAMP_DIGITS = 3;

    private SqlTypes() {}

    /** Refuses a type whose values the engine cannot hold, or would put in another order. */
    public static Type toEngine(RelDataType type) {
        SqlCollation collation = type.getCollation();
        if (collation != null && collation.getCollator() != null) {
            throw QueryException.invalidPlan("the engine has no collation " + collation);
        }
        return switch (type.getSqlTypeName()) {
            case BOOLEAN, NULL -> Type.BOOLEAN;
            case TINYINT, SMALLINT, INTEGER, TIME, INTERVAL_YEAR, INTERVAL_YEAR_MONTH, INTERVAL_MONTH -> Type.INT;
            case BIGINT, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> Type.BIGINT;
            case REAL, FLOAT, DOUBLE -> Type.DOUBLE;
            case DECIMAL -> {
                if (RelDataTypeFactoryImpl.isJavaType(type)) {
                    throw QueryException.invalidPlan("the engine has no decimal without a fixed scale");
                }
                yield Type.decimal(type.getPrecision(), type.getScale());
            }
            case CHAR, VARCHAR -> Type.VARCHAR;
            case BINARY, VARBINARY -> Type.VARBINARY;
            case DATE -> Type.DATE;
            case TIMESTAMP -> Type.TIMESTAMP;
            default -> {
                if (!SqlTypeUtil.isInterval(type)) {
                    throw QueryException.invalidPlan("the engine has no type " + type);
                }
                yield Type.BIGINT;
            }
        };
    }

    /** A nullable column for each field, since Calcite does not hold tables to their NOT NULL. */
    public static Schema toSchema(RelDataType row) {
        List<String> names = Names.distinct(row.getFieldNames());
        return Schema.of(row.getFieldList().stream()
                .map(field -> Column.nullable(names.get(field.getIndex()), toEngine(field.getType())))
                .toList());
    }

    public static RelDataType toRowType(Schema schema, RelDataTypeFactory types) {
        RelDataTypeFactory.Builder row = types.builder();
        for (Column column : schema.columns()) {
            Type type = column.type();
            RelDataType plain = switch (type.kind()) {
                case BOOLEAN -> types.createSqlType(SqlTypeName.BOOLEAN);
                case INT -> types.createSqlType(SqlTypeName.INTEGER);
                case BIGINT -> types.createSqlType(SqlTypeName.BIGINT);
                case DOUBLE -> types.createSqlType(SqlTypeName.DOUBLE);
                case DECIMAL -> types.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
                case DATE -> types.createSqlType(SqlTypeName.DATE);
                case TIMESTAMP -> types.createSqlType(SqlTypeName.TIMESTAMP, TIMESTAMP_DIGITS);
                case VARCHAR -> types.createSqlType(SqlTypeName.VARCHAR);
                case VARBINARY -> types.createSqlType(SqlTypeName.VARBINARY);
            };
            row.add(column.name(), types.createTypeWithNullability(plain, column.isNullable()));
        }
        return row.build();
    }

    /** Whether it is an integer, a decimal or a double, which the engine computes with as Calcite does. */
    static boolean isPlainNumber(RelDataType type) {
        return isExact(type) || isDouble(type);
    }

    static boolean isExact(RelDataType type) {
        return isInteger(type) || type.getSqlTypeName() == SqlTypeName.DECIMAL;
    }

    static boolean isInteger(RelDataType type) {
        return SqlTypeName.INT_TYPES.contains(type.getSqlTypeName());
    }

    static boolean isDouble(RelDataType type) {
        return type.getSqlTypeName() == SqlTypeName.DOUBLE || type.getSqlTypeName() == SqlTypeName.FLOAT;
    }

    static boolean isDateOrTimestamp(RelDataType type) {
        return type.getSqlTypeName() == SqlTypeName.DATE || type.getSqlTypeName() == SqlTypeName.TIMESTAMP;
    }
}
