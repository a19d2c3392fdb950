package dev.anabranch.loop;

import static dev.anabranch.error.ErrorCategory.INVALID_PLAN;
import static dev.anabranch.error.ErrorCategory.INVALID_VALUE;
import static dev.anabranch.error.ErrorCategory.OVERFLOW;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.concat;
import static dev.anabranch.expression.Expressions.dateDiff;
import static dev.anabranch.expression.Expressions.dateTrunc;
import static dev.anabranch.expression.Expressions.decimal;
import static dev.anabranch.expression.Expressions.left;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.expression.Expressions.ln;
import static dev.anabranch.expression.Expressions.lower;
import static dev.anabranch.expression.Expressions.nullOf;
import static dev.anabranch.expression.Expressions.power;
import static dev.anabranch.expression.Expressions.replace;
import static dev.anabranch.expression.Expressions.round;
import static dev.anabranch.expression.Expressions.substring;
import static dev.anabranch.expression.Expressions.trim;
import static dev.anabranch.expression.Expressions.truncate;
import static dev.anabranch.expression.Expressions.upper;
import static dev.anabranch.expression.Expressions.when;
import static dev.anabranch.expression.Expressions.year;
import static dev.anabranch.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.expression.DateField;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.ScalarFunction;
import dev.anabranch.term.Binder;
import dev.anabranch.term.Term;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Dictionary;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FunctionTest {
    private static final Expression X = col("x");

    private static List<Object> valuesOf(Expression expression, Vector x, int count) {
        Term term = Binder.bind(expression, Schema.of(Column.nullable("x", x.type())));
        return RandomForms.rowsOf(new Projection(List.of(term), 0).apply(Batch.of(count, x))).stream()
                .map(row -> row.get(0))
                .toList();
    }

    private static List<Object> valuesOf(Expression expression, Type type, Object... xs) {
        return valuesOf(expression, flat(type, xs), xs.length);
    }

    private static Vector flat(Type type, Object... xs) {
        VectorBuffer buffer = new VectorBuffer(type);
        Arrays.stream(xs).forEach(buffer::append);
        return buffer.vector();
    }

    private static Object valueOf(Expression expression) {
        return valuesOf(expression, Type.INT, 0).get(0);
    }

    private static void prints(String expected, Expression expression) {
        assertThat(valueOf(expression.cast(Type.VARCHAR))).as("%s", expression).isEqualTo(expected);
    }

    @Test
    void cornerCasesGiveWhatDuckDbGives() {
        prints("he", substring("hello", 0, 3));
        prints("he", substring("hello", -7, 4));
        prints("el", substring("hello", -2, -2));
        prints("llo", substring("hello", 9, -6));
        prints("@AZ[`AZ{ÉA", upper("@AZ[`az{éa"));
        prints("@az[`az{éa", lower("@AZ[`az{ÉA"));
        prints("hel", left("hello", -2));
        prints("abc", replace("abc", "", "x"));
        prints("a\t", trim("\u00A0a\t"));
        prints("1true2.50", concat(1, true, nullOf(Type.DATE), decimal("2.50")));
        prints("-0.0", round(-0.2));
        prints("1.2", truncate(1.29, 1));
        prints("1200", round(decimal("1234.567"), -2));
        prints("-inf", ln(0));
        prints("1.0", power(1, Double.NaN));
        prints("1e+16", lit(1e16));
        prints("1000000000000000.0", lit(1e15));
        prints("1e-05", lit(0.00001));
        prints("2", lit(" 1.5 ").cast(Type.INT));
        prints("100", lit("1e2").cast(Type.INT));
        prints("true", lit("yes").cast(Type.BOOLEAN));
        prints("2020-01-02", lit("2020-1-2").cast(Type.DATE));
        prints("2020-01-02 10:00:00.123456", lit("2020-01-02 10:00:00.1234567").cast(Type.TIMESTAMP));
        prints("0", dateDiff(DateField.WEEK, LocalDate.of(2024, 1, 7), LocalDate.of(2024, 1, 8)));
    }

    @Test
    void everyValueSurvivesACastToTextAndBack() {
        RandomValues values = new RandomValues(new Random(1));
        for (Type type : RandomValues.TYPES.subList(0, RandomValues.TYPES.size() - 1)) {
            Object[] xs = IntStream.range(0, 640)
                    .mapToObj(i -> i % 9 == 0 ? null : values.value(type, 2 + i / 5))
                    .toArray();
            assertThat(valuesOf(X.cast(Type.VARCHAR).cast(type), type, xs))
                    .as("%s", type)
                    .usingElementComparator(Comparator.nullsLast(RandomValues::compare))
                    .containsExactly(xs);
            if (type.isExact()) {
                assertThat(valuesOf(X.cast(Type.VARCHAR), type, xs))
                        .isEqualTo(Arrays.stream(xs)
                                .map(x ->
                                        x == null ? null : RandomValues.exact(x).toPlainString())
                                .toList());
            }
        }
    }

    @Test
    void textThatIsNoValueIsRefused() {
        for (Type type : List.of(Type.BOOLEAN, Type.INT, Type.DOUBLE, Type.DATE, Type.TIMESTAMP)) {
            for (String text : List.of("", "1d", "٣", "2021-02-29", "1".repeat(100_000))) {
                assertRefused(INVALID_VALUE, "is not a", () -> valueOf(lit(text).cast(type)));
            }
        }
        assertRefused(OVERFLOW, "digits", () -> valueOf(lit("1e999999999").cast(Type.INT)));
        prints("0", lit("1e-999999999").cast(Type.INT));
    }

    @Test
    void wrongOperandsAreRefusedWhenBound() {
        assertRefused(INVALID_PLAN, "in x LIKE 'a': it takes a VARCHAR, not INT", () -> valueOf(X.like("a")));
        assertRefused(INVALID_PLAN, "in x IN (1, 'a'): INT and VARCHAR", () -> valueOf(X.in(1, "a")));
        assertRefused(INVALID_PLAN, "a DATE or TIMESTAMP", () -> valueOf(year(X)));
        assertRefused(INVALID_PLAN, "not a unit", () -> valueOf(dateTrunc(DateField.ISO_YEAR, LocalDate.EPOCH)));
        assertRefused(INVALID_VALUE, "ends with its escape", () -> valueOf(lit("a").like("a!", '!')));
    }

    @Test
    void likeAgreesWithRegularExpressionsAcrossTheValuesOfABatch() {
        Random random = new Random(2);
        RandomValues values = new RandomValues(random);
        BiFunction<List<String>, Integer, String> text = (pieces, most) -> Stream.generate(() -> values.pick(pieces))
                .limit(random.nextInt(most))
                .collect(Collectors.joining());
        for (int i = 0; i < 400; i++) {
            String pattern = (i % 2 == 0 ? "%" : "")
                    + text.apply(List.of("a", "b", "é", "%", "%", "_", "!_"), 8)
                    + (i % 3 == 0 ? "" : "%");
            Object[] xs = Stream.generate(
                            () -> random.nextInt(9) == 0 ? null : text.apply(List.of("a", "b", "é", "_"), 24))
                    .limit(40)
                    .toArray();
            assertThat(valuesOf(X.like(pattern, '!'), flat(Type.VARCHAR, xs).from(3), 37))
                    .as(pattern)
                    .isEqualTo(Arrays.stream(xs)
                            .skip(3)
                            .map(x -> x == null ? null : ReferenceFunctions.like((String) x, pattern, '!'))
                            .toList());
        }
    }

    @Test
    void aPatternOfManyPartsDoesNotBacktrack() {
        assertThat(valuesOf(X.like("%a_".repeat(500) + "%b_%"), Type.VARCHAR, "a".repeat(100_000)))
                .containsExactly(false);
    }

    @Test
    void listsAndPatternsAreAnsweredFromADictionary() {
        Vector texts = Vector.of(
                new Dictionary(
                        Type.VARCHAR, flat(Type.VARCHAR, "ab", null, "cd").storage(), 3),
                Storage.of(new byte[] {2, 0, 1, 0}));
        for (Expression test :
                List.of(X.like("%b"), X.in("ab", "ef"), substring(X, 1, 1).in("a"))) {
            Term term = Binder.bind(test, Schema.of(Column.nullable("x", Type.VARCHAR)));
            assertThat(new Projection(List.of(term), 0)
                            .apply(Batch.of(4, texts))
                            .column(0)
                            .codes())
                    .isSameAs(texts.codes());
            assertThat(valuesOf(test, texts, 4)).containsExactly(false, true, null, true);
        }
    }

    @Test
    void aHostsFunctionGetsCastOperandsAndNoNullsUnlessItAsks() {
        ScalarFunction.Body half = (in, row, out) ->
                out.setDouble(0, in.column(0).isNull(row) ? -1 : in.column(0).getDouble(row) / 2);
        ScalarFunction.Builder named = ScalarFunction.named("half", Type.DOUBLE, Type.DOUBLE);
        ScalarFunction strict = named.computedBy(half);
        assertThat(valuesOf(strict.call(X).plus(1), Type.INT, 3, null)).containsExactly(2.5, null);
        assertThat(valuesOf(named.seesNulls().computedBy(half).call(X), Type.INT, 3, null))
                .containsExactly(1.5, -1.0);
        assertRefused(INVALID_PLAN, "in half('a'): it takes DOUBLE as operand 1", () -> valueOf(strict.call("a")));
        assertRefused(INVALID_PLAN, "half takes [DOUBLE]", () -> strict.call(1, 2));
        assertRefused(
                INVALID_VALUE,
                "not a value of INT",
                () -> valueOf(ScalarFunction.named("big", Type.INT)
                        .computedBy((in, row, out) -> out.setLong(0, 1L << 40))
                        .call()));
    }

    @Test
    void aHostsFunctionThatCanFailStaysBehindItsGuard() {
        ScalarFunction inverse = ScalarFunction.named("inverse", Type.BIGINT, Type.BIGINT)
                .deterministic()
                .computedBy((in, row, out) -> out.setLong(0, 12 / in.column(0).getLong(row)));
        assertThat(valuesOf(X.ne(0).and(inverse.call(X).eq(4)), Type.INT, 0, 3)).containsExactly(false, true);
        assertThat(valuesOf(when(X.gt(5), inverse.call(0)).end(), Type.INT, 0)).containsOnlyNulls();
        assertThatThrownBy(() -> valueOf(inverse.call(X))).isInstanceOf(ArithmeticException.class);
    }

    @Test
    void onlyADeterministicFunctionSharesOneResultAmongRows() {
        AtomicLong calls = new AtomicLong();
        ScalarFunction.Body count = (in, row, out) -> out.setLong(0, calls.incrementAndGet());
        ScalarFunction.Builder named = ScalarFunction.named("next", Type.BIGINT).neverFails();
        assertThat(valuesOf(named.computedBy(count).call(), Type.INT, 0, 0, 0)).containsExactly(1L, 2L, 3L);
        assertThat(valuesOf(named.deterministic().computedBy(count).call(), Type.INT, 0, 0, 0))
                .containsExactly(4L, 4L, 4L);
    }
}
