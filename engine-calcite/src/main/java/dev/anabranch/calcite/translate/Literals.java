package dev.anabranch.calcite.translate;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.Literal;
import dev.anabranch.expression.ScalarFunction;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.RowWriter;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Translates constants. */
final class Literals {
    private Literals() {}

    static Literal translate(RexLiteral literal) {
        RelDataType declared = literal.getType();
        Type type = SqlTypes.toEngine(declared);
        if (literal.isNull()) {
            return Expressions.nullOf(type);
        }
        Object value = switch (type.kind()) {
            case BOOLEAN -> literal.getValueAs(Boolean.class);
            case INT, BIGINT ->
                SqlTypes.isInteger(declared)
                        ? whole(literal)
                        : type.equals(Type.INT)
                                ? (Object) literal.getValueAs(Integer.class)
                                : (Object) literal.getValueAs(Long.class);
            case DECIMAL -> literal.getValueAs(BigDecimal.class);
            case DOUBLE ->
                SqlTypes.isDouble(declared)
                        ? (Object) literal.getValueAs(Double.class)
                        : (Object) literal.getValueAs(Float.class);
            case DATE -> Codec.DATE.toEngine(literal.getValueAs(Integer.class));
            case TIMESTAMP -> Codec.TIMESTAMP.toEngine(literal.getValueAs(Long.class));
            case VARCHAR -> literal.getValueAs(String.class);
            case VARBINARY -> literal.getValueAs(byte[].class);
        };
        return new Literal(type, value);
    }

    private static long whole(RexLiteral literal) {
        try {
            return Objects.requireNonNull(literal.getValueAs(BigDecimal.class)).longValueExact();
        } catch (ArithmeticException e) {
            throw QueryException.invalidPlan(literal + " is not a value of " + literal.getType());
        }
    }

    /** A deterministic function's call or, if the operands are literals, its value, by which a source can skip rows. */
    static Expression callOrFold(ScalarFunction function, List<Expression> operands) {
        Expression call = function.call(operands.toArray());
        if (!operands.stream().allMatch(Literal.class::isInstance)) {
            return call;
        }
        Vector[] arguments = operands.stream()
                .map(Literal.class::cast)
                .map(literal -> VectorBuffer.constant(literal.type(), literal.value()))
                .toArray(Vector[]::new);
        Schema one = Schema.of(Column.nullable("value", function.resultType()));
        BatchBuffer result = new BatchBuffer(one);
        RowWriter row = new RowWriter(one, one, result);
        try {
            function.newBody().apply(Batch.of(1, arguments), 0, row);
        } catch (RuntimeException e) {
            // It is an error only if a row reaches it.
            return call;
        }
        row.endRow();
        return new Literal(function.resultType(), result.batch().column(0).get(0));
    }

    /** The value of a literal that is an {@code int}, or else null. */
    static @Nullable Integer intValue(RexNode node) {
        return node instanceof RexLiteral literal && literal.getType().getSqlTypeName() == SqlTypeName.INTEGER
                ? literal.getValueAs(Integer.class)
                : null;
    }
}
