package dev.anabranch.loop;

import static dev.anabranch.expression.Expressions.coalesce;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.decimal;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.expression.Expressions.nullOf;
import static dev.anabranch.expression.Expressions.when;
import static dev.anabranch.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.Limits;
import dev.anabranch.expression.Call;
import dev.anabranch.expression.Cast;
import dev.anabranch.expression.ColumnRef;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.Literal;
import dev.anabranch.expression.Operation;
import dev.anabranch.term.Binder;
import dev.anabranch.term.Routine;
import dev.anabranch.term.Term;
import dev.anabranch.term.Terms;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LargeExpressionTest {
    private static final Schema SCHEMA = Schema.of(Column.nullable("n", Type.INT));
    private static final Expression N = col("n");
    private static final Batch ROWS = Batch.of(3, Vector.of(Type.INT, Storage.of(new int[] {0, 4_999, 20_000})));

    private static void onSmallStack(Runnable work) throws Exception {
        onStack(512 << 10, work);
    }

    private static void onStack(int bytes, Runnable work) throws Exception {
        FutureTask<Void> task = new FutureTask<>(work, null);
        Thread thread = new Thread(null, task, "small stack", bytes);
        thread.start();
        thread.join();
        task.get();
    }

    private static List<Object> valuesOf(Expression expression, long fuseAfterRows) {
        return firstColumn(new Projection(List.of(Binder.bind(expression, SCHEMA)), fuseAfterRows).apply(ROWS));
    }

    private static List<Object> firstColumn(Batch batch) {
        return RandomForms.rowsOf(batch).stream().map(row -> row.get(0)).toList();
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE, 0})
    void chainsOfTwentyThousandConditionsRunAndPrint(long fuseAfterRows) throws Exception {
        onSmallStack(() -> {
            Expression all = IntStream.range(0, 20_000)
                    .mapToObj(N::ne)
                    .reduce(Expression::and)
                    .orElseThrow();
            Expression any = IntStream.range(0, 20_000)
                    .mapToObj(N::eq)
                    .reduce((a, b) -> b.or(a))
                    .orElseThrow();
            assertThat(firstColumn(new RowFilter(Binder.bind(all, SCHEMA), fuseAfterRows).apply(ROWS)))
                    .containsExactly(20_000);
            assertThat(valuesOf(any, fuseAfterRows)).containsExactly(true, true, false);
            assertThat(all.toString()).endsWith(" AND n <> 19999");
            assertThat(any.columns()).containsExactly("n");
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE, 0})
    void aCaseOfFiveThousandArmsRunsAndPrints(long fuseAfterRows) throws Exception {
        onSmallStack(() -> {
            Expressions.CaseBuilder arms = when(N.eq(0), "arm 0");
            for (int i = 1; i < 5_000; i++) {
                arms = arms.when(N.eq(i), "arm " + i);
            }
            assertThat(valuesOf(arms.end(), fuseAfterRows)).containsExactly("arm 0", "arm 4999", null);
            assertThat(arms.end().toString()).endsWith("WHEN n = 4999 THEN 'arm 4999' END");
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 1_000_003})
    void aListOfAHundredThousandValuesRunsAndPrints(long step) throws Exception {
        onSmallStack(() -> {
            List<Long> numbers = LongStream.range(0, 100_000)
                    .mapToObj(i -> 4_999 + 2 * i * step)
                    .toList();
            assertThat(valuesOf(N.in(numbers), 0)).containsExactly(false, true, false);
            assertThat(valuesOf(
                            N.cast(Type.VARCHAR)
                                    .notIn(numbers.stream().map(String::valueOf).toList()),
                            0))
                    .containsExactly(true, false, true);
            assertThat(N.in(numbers).toString()).startsWith("n IN (4999, ");
        });
    }

    static Stream<Arguments> nestings() {

        return Stream.of(
                nesting("integer sums", 4_999, inner -> inner.plus(0)),
                nesting("decimal quotients", new BigDecimal("4999.000000"), inner -> inner.dividedBy(decimal("1.0"))),
                nesting("coalesces", 4_999, inner -> coalesce(nullOf(Type.INT), inner)),
                nesting("nullIfs", 4_999, inner -> Expressions.nullIf(inner, 1)),
                nesting("roundings", 5_000, inner -> Expressions.round(inner, -1)),
                nesting(
                        "texts",
                        "4999",
                        inner -> inner instanceof ColumnRef ? inner.cast(Type.VARCHAR) : Expressions.upper(inner)),
                nesting("cases", 4_999, inner -> when(lit(true), inner).end()),
                nesting(
                        "casts",
                        new BigDecimal("4999.000000000000000000000000000000"),
                        inner -> inner.cast(
                                inner instanceof Cast cast && cast.type().isWide()
                                        ? Type.BIGINT
                                        : Type.decimal(38, 30))),
                nesting("comparisons", true, inner -> inner.ge(inner instanceof ColumnRef ? lit(0) : lit(true))));
    }

    private static Arguments nesting(String name, Object answer, UnaryOperator<Expression> wrap) {
        return Arguments.of(name, answer, wrap);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("nestings")
    void nestingRunsUpToTheLimitAndIsRefusedPastIt(String name, Object answer, UnaryOperator<Expression> wrap)
            throws Exception {
        onSmallStack(() -> {
            boolean guards = wrap.apply(N) instanceof Call call
                    && Set.of(Operation.CASE, Operation.COALESCE).contains(call.operation());
            Expression deepest = Stream.iterate(N, wrap)
                    .skip(guards ? Limits.GUARD_DEPTH.most() : Limits.EXPRESSION_DEPTH.most() - 1)
                    .findFirst()
                    .orElseThrow();
            assertThat(valuesOf(deepest, 0).get(1)).as(name).isEqualTo(answer);
            assertThat(valuesOf(deepest, Long.MAX_VALUE).get(1)).as(name).isEqualTo(answer);
            assertThat(deepest.replaceLeaves(leaf -> leaf))
                    .hasSameHashCodeAs(deepest)
                    .isEqualTo(deepest);
            assertThat(deepest.toString()).contains("n");
            assertRefused(
                    ErrorCategory.LIMIT_EXCEEDED,
                    guards ? "200 CASE" : "1000 levels in an expression",
                    () -> valuesOf(wrap.apply(deepest), 0));
        });
    }

    @Test
    void comparingAndHashingTakeNoStackForDepth() throws Exception {
        UnaryOperator<Expression> deepen =
                leaf -> Stream.iterate(leaf, inner -> inner instanceof Cast ? inner.plus(0) : inner.cast(Type.BIGINT))
                        .skip(Limits.EXPRESSION_DEPTH.most() - 1)
                        .findFirst()
                        .orElseThrow();
        onStack(160 << 10, () -> {
            assertThat(new HashSet<>(List.of(deepen.apply(N), deepen.apply(col("n")), deepen.apply(col("m")))))
                    .hasSize(2);
            assertThat(deepen.apply(N).equals(deepen.apply(col("m")))).isFalse();
        });
    }

    @Test
    void theSameLeavesInAnotherShapeAreAnotherExpression() {
        assertThat(coalesce(coalesce(N, N), coalesce(N, N, N)))
                .isEqualTo(coalesce(coalesce(N, N), coalesce(N, N, N)))
                .isNotEqualTo(coalesce(coalesce(N, N, N), coalesce(N, N)));
        assertThat(N.cast(Type.BIGINT)).isNotEqualTo(N.cast(Type.DOUBLE));
        assertThat(N.plus(1)).isNotEqualTo(N.minus(1)).isNotEqualTo(N.plus(2));
    }

    @Test
    void equalOperandsAtTheDepthLimitAreRecognised() throws Exception {
        onSmallStack(() -> {
            Expression deep = N;
            for (int level = 1; level + 2 < Limits.EXPRESSION_DEPTH.most(); level += 2) {
                deep = deep.plus(new Literal(Type.decimal(38, 30), 0)).cast(Type.BIGINT);
            }
            assertThat(valuesOf(deep.plus(deep), 0)).containsExactly(0L, 9_998L, 40_000L);
        });
    }

    @Test
    void anOperandThatIsSharedCountsEachTime() {
        assertRefused(ErrorCategory.LIMIT_EXCEEDED, "nodes in an expression", () -> {
            Expression doubled = N;
            for (int i = 0; i < 21; i++) {
                doubled = doubled.plus(doubled);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE, 0})
    void newLiteralsLoadNoNewClasses(long fuseAfterRows) throws ReflectiveOperationException {
        IntConsumer run = i -> valuesOf(N.times(2L).plus(i).gt(i + 0.5), fuseAfterRows);
        IntStream.range(40_000, 40_200).forEach(run);
        long before = classesLoaded();
        IntStream.range(50_000, 51_000).forEach(run);
        // The JVM loads a few classes of its own as method handles get hot.
        assertThat(classesLoaded() - before).isLessThan(50);
    }

    @Test
    void loopsOfShapesThatAreNoLongerUsedAreUnloaded() {
        WeakReference<Class<?>> first = new WeakReference<>(loopOfShape(0).getClass());
        assertThat(loopOfShape(0).getClass()).isSameAs(first.get());
        IntStream.rangeClosed(1, LoopCache.CAPACITY).forEach(LargeExpressionTest::loopOfShape);
        for (int i = 0; i < 10 && first.get() != null; i++) {
            System.gc();
        }
        assertThat(first.get()).isNull();
    }

    private static Loop loopOfShape(int number) {
        Term input = new Term.Input(0, Type.DOUBLE, true);
        Term term = input;
        for (int bit = 0; bit < 12; bit++) {
            term = Terms.apply(
                    (number >> bit & 1) == 0 ? Routine.ADD_DOUBLE : Routine.MULTIPLY_DOUBLE, Type.DOUBLE, term, input);
        }
        return LoopCache.loop(new LoopShape(
                new Kernel(Kernel.Kind.PROJECT, List.of(term), List.of()),
                List.of(new InputShape(Form.FLOAT64, null, false, false, false, 0)),
                false));
    }

    /** By reflection, since the module does not read {@code java.management}. */
    private static long classesLoaded() throws ReflectiveOperationException {
        Object bean = Class.forName("java.lang.management.ManagementFactory")
                .getMethod("getClassLoadingMXBean")
                .invoke(null);
        return (Long) Class.forName("java.lang.management.ClassLoadingMXBean")
                .getMethod("getTotalLoadedClassCount")
                .invoke(bean);
    }
}
