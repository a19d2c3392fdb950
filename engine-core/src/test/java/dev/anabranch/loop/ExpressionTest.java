package dev.anabranch.loop;

import static dev.anabranch.error.ErrorCategory.DIVISION_BY_ZERO;
import static dev.anabranch.error.ErrorCategory.INVALID_PLAN;
import static dev.anabranch.error.ErrorCategory.OVERFLOW;
import static dev.anabranch.expression.Expressions.coalesce;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.decimal;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.expression.Expressions.nullOf;
import static dev.anabranch.expression.Expressions.when;
import static dev.anabranch.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Literal;
import dev.anabranch.term.Binder;
import dev.anabranch.term.Term;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
    private static final Expression UNKNOWN = nullOf(Type.BOOLEAN);
    private static final String NINES = "9".repeat(38);

    private static Term bind(Expression expression) {
        return Binder.bind(expression, Schema.of(Column.nullable("n", Type.INT)));
    }

    private static Object valueOf(Expression expression) {
        Batch zero = Batch.of(1, Vector.of(Type.INT, Storage.of(new int[1])));
        return new Projection(List.of(bind(expression)), 0)
                .apply(zero)
                .column(0)
                .get(0);
    }

    private static Expression of(String type) {
        String[] parts = type.split("\\W+", -1);
        return nullOf(
                parts.length > 1
                        ? Type.decimal(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]))
                        : RandomValues.TYPES.stream()
                                .filter(each -> each.toString().equals(type))
                                .findFirst()
                                .orElseThrow());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ' ',
            value = {
                "INT + INT INT",
                "INT / BIGINT BIGINT",
                "INT * DOUBLE DOUBLE",
                "DECIMAL(5,2) % DOUBLE DOUBLE",
                "DECIMAL(5,2) + DECIMAL(7,1) DECIMAL(9,2)",
                "DECIMAL(5,2) - INT DECIMAL(13,2)",
                "DECIMAL(38,2) + BIGINT DECIMAL(38,2)",
                "DECIMAL(5,2) * DECIMAL(7,1) DECIMAL(12,3)",
                "DECIMAL(30,2) * BIGINT DECIMAL(38,2)",
                "DECIMAL(5,2) / INT DECIMAL(38,6)",
                "INT / DECIMAL(12,9) DECIMAL(38,9)",
                "DECIMAL(5,2) % DECIMAL(7,1) DECIMAL(8,2)",
                "DATE + BIGINT DATE",
                "INT + DATE DATE",
                "DATE - DATE BIGINT",
                "INT coalesce BIGINT BIGINT",
                "INT coalesce DECIMAL(5,2) DECIMAL(12,2)",
                "DATE coalesce TIMESTAMP TIMESTAMP",
                "DECIMAL(38,0) coalesce DECIMAL(5,2) DECIMAL(38,2)",
                "BIGINT coalesce DOUBLE DOUBLE"
            })
    void resultTypesAreAsDocumented(String left, String symbol, String right, String result) {
        Expression expression = switch (symbol) {
            case "+" -> of(left).plus(of(right));
            case "-" -> of(left).minus(of(right));
            case "*" -> of(left).times(of(right));
            case "/" -> of(left).dividedBy(of(right));
            case "%" -> of(left).mod(of(right));
            default -> coalesce(of(left), of(right));
        };
        assertThat(bind(expression).type()).hasToString(result);
    }

    @Test
    void logicHasThreeValues() {
        assertThat(valueOf(UNKNOWN.and(lit(false)))).isEqualTo(false);
        assertThat(valueOf(UNKNOWN.and(lit(true)))).isNull();
        assertThat(valueOf(UNKNOWN.or(lit(true)))).isEqualTo(true);
        assertThat(valueOf(UNKNOWN.or(lit(false)))).isNull();
        assertThat(valueOf(UNKNOWN.not())).isNull();
        assertThat(valueOf(UNKNOWN.eq(UNKNOWN))).isNull();
        assertThat(valueOf(UNKNOWN.isNotNull())).isEqualTo(false);
        assertThat(valueOf(when(UNKNOWN, 1).otherwise(2))).isEqualTo(2);
    }

    @Test
    void aGuardKeepsRowsFromAnError() {
        Expression quotient = lit(1).dividedBy(col("n"));
        assertThat(valueOf(when(col("n").ne(0), quotient).end())).isNull();
        assertThat(valueOf(col("n").ne(0).and(quotient.gt(0)))).isEqualTo(false);
        assertThat(valueOf(col("n").eq(0).or(quotient.gt(0)))).isEqualTo(true);
        assertThat(valueOf(coalesce(col("n"), lit(1).dividedBy(0)))).isEqualTo(0);
        assertThat(valueOf(nullOf(Type.INT).dividedBy(0))).isNull();
        assertRefused(DIVISION_BY_ZERO, "division by zero", () -> valueOf(quotient));
        assertRefused(DIVISION_BY_ZERO, "division by zero", () -> valueOf(lit(1.0).mod(-0.0)));
    }

    @Test
    void integersDivideTowardZeroAndDecimalsRoundAwayFromIt() {
        assertThat(valueOf(lit(-7).dividedBy(2))).isEqualTo(-3);
        assertThat(valueOf(lit(-7).mod(2))).isEqualTo(-1);
        assertThat(valueOf(decimal("-2.0").dividedBy(3))).isEqualTo(new BigDecimal("-0.666667"));
        assertThat(valueOf(decimal("-2.5").cast(Type.INT))).isEqualTo(-3);
    }

    @Test
    void overflowNamesTheRange() {
        assertRefused(
                OVERFLOW,
                "-2147483648 to 2147483647",
                () -> valueOf(lit(Integer.MAX_VALUE).plus(1)));
        assertRefused(
                OVERFLOW,
                "9223372036854775807",
                () -> valueOf(lit(Long.MIN_VALUE).dividedBy(-1)));
        assertRefused(OVERFLOW, "the 3 digits", () -> valueOf(decimal("9.995").cast(Type.decimal(3, 2))));
        assertRefused(OVERFLOW, "the 38 digits", () -> valueOf(decimal(NINES).plus(1)));
        assertRefused(
                OVERFLOW,
                "NaN has no exact value",
                () -> valueOf(lit(Double.NaN).cast(Type.INT)));
    }

    @Test
    void comparisonsNeverOverflow() {
        List<Expression> truths = List.of(
                decimal(NINES).gt(decimal("0.5")),
                decimal("-" + NINES).lt(decimal("-0." + NINES)),
                lit(LocalDate.ofEpochDay(Integer.MAX_VALUE)).gt(RandomValues.EPOCH));
        for (Expression truth : truths) {
            assertThat(valueOf(truth)).isEqualTo(true);
            assertThat(bind(truth).canFail()).isFalse();
        }
    }

    @Test
    void castsBetweenDoublesAndDecimalsRoundOnce() {
        assertThat(valueOf(lit(1e20).cast(Type.decimal(38, 10))))
                .isEqualTo(new BigDecimal("100000000000000000000.0000000000"));
        assertThat(valueOf(lit(0.125).cast(Type.decimal(3, 2)))).isEqualTo(new BigDecimal("0.13"));
        assertThat(valueOf(lit(0.15).cast(Type.decimal(3, 1))))
                .as("just below 0.15")
                .isEqualTo(new BigDecimal("0.1"));
        for (int scale = 1; scale <= Type.MAX_PRECISION; scale++) {
            assertThat(valueOf(decimal("0.3").cast(Type.decimal(38, scale)).cast(Type.DOUBLE)))
                    .isEqualTo(0.3);
        }
    }

    @Test
    void aWrongNameOrTypeIsRefusedWithWhatWouldBeRight() {
        assertRefused(INVALID_PLAN, "no column \"m\"; the columns are [n]", () -> bind(col("m")));
        assertRefused(
                INVALID_PLAN,
                "in n + 'x': cannot add INT and VARCHAR",
                () -> bind(col("n").plus("x").gt(1)));
        assertRefused(INVALID_PLAN, "INT and VARCHAR have no common type", () -> bind(col("n").eq("x")));
        assertRefused(INVALID_PLAN, "AND takes a BOOLEAN, not INT", () -> bind(UNKNOWN.and(col("n"))));
        assertRefused(INVALID_PLAN, "no cast from INT to DATE", () -> bind(col("n").cast(Type.DATE)));
        assertRefused(
                INVALID_PLAN,
                "more than 38 digits after the point",
                () -> bind(of("DECIMAL(38,20)").times(of("DECIMAL(38,20)"))));
        assertRefused(INVALID_PLAN, "use nullOf(type)", () -> col("n").eq(null));
    }

    @Test
    void expressionsPrintAsSql() {
        assertThat(col("a").plus(1).times(lit(-1).negate())).hasToString("(a + 1) * (-(-1))");
        assertThat(when(col("a").eq("it's").or(col("b").isNull()), LocalDate.of(2020, 1, 2))
                        .end())
                .hasToString("CASE WHEN a = 'it''s' OR b IS NULL THEN DATE '2020-01-02' END");
    }

    @Test
    void aByteStringLiteralIsAnImmutableValue() {
        byte[] bytes = {1};
        Literal literal = lit(bytes);
        bytes[0] = 2;
        ((byte[]) literal.value())[0] = 3;
        assertThat(literal).isEqualTo(lit(new byte[] {1})).hasSameHashCodeAs(lit(new byte[] {1}));
    }
}
