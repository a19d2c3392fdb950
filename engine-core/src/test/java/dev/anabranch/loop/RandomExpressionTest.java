package dev.anabranch.loop;

import static dev.anabranch.testing.RandomForms.comparable;
import static dev.anabranch.testing.RandomForms.rowsOf;
import static dev.anabranch.testing.RandomValues.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.term.Binder;
import dev.anabranch.term.Term;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs on small loops, on fused ones, and changing from one to the other after two batches. */
class RandomExpressionTest {
    private static final int SEEDS = Integer.getInteger("seeds", 200);
    private static final int BATCHES = 4;
    private static final int ROWS = 24;

    /** What an evaluator should give for one row: a row, or null to drop it. */
    private interface Expected {
        List<Object> of(Reference reference, List<Object> row);
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE, 0, 2 * ROWS})
    void projectionsAgreeWithTheReference(long fuseAfterRows) {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(31 * fuseAfterRows + 7919L * seed);
            RandomExpressions trees = new RandomExpressions(random);
            List<Expression> expressions = Stream.generate(() -> trees.any(1 + random.nextInt(3)))
                    .limit(1 + random.nextInt(3))
                    .toList();
            List<Term> terms =
                    expressions.stream().map(each -> Binder.bind(each, SCHEMA)).toList();
            Projection projection = new Projection(terms, fuseAfterRows);
            check(
                    "seed " + seed + ": " + expressions,
                    random,
                    batch -> {
                        Batch result = projection.apply(batch);
                        assertDeclaredTypes(terms, result);
                        return result;
                    },
                    (reference, row) -> expressions.stream()
                            .map(each -> reference.evaluate(each, row))
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE, 0, 2 * ROWS})
    void filtersAgreeWithTheReference(long fuseAfterRows) {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(37 * fuseAfterRows - 7919L * seed - 1);
            RandomExpressions trees = new RandomExpressions(random);
            Expression condition = Stream.generate(
                            () -> trees.of(RandomExpressions.Family.TRUTH, 1 + random.nextInt(3)))
                    .limit(1 + random.nextInt(3))
                    .reduce(Expression::and)
                    .orElseThrow();
            RowFilter filter = new RowFilter(Binder.bindCondition(condition, SCHEMA), fuseAfterRows);
            check(
                    "seed " + seed + ": " + condition,
                    random,
                    filter::apply,
                    (reference, row) -> reference.passes(condition, row) ? row : null);
        }
    }

    private static void assertDeclaredTypes(List<Term> terms, Batch result) {
        for (int i = 0; i < terms.size(); i++) {
            Vector column = result.column(i);
            assertThat(column.type()).isEqualTo(terms.get(i).type());
            if (!terms.get(i).isNullable()) {
                assertThat(IntStream.range(0, result.rowCount()).anyMatch(column::isNull))
                        .isFalse();
            }
        }
    }

    /** Rows that reach no error must give the right answers, and one that does must fail a batch of them. */
    private static void check(String subject, Random random, UnaryOperator<Batch> evaluator, Expected expected) {
        Reference reference = new Reference(SCHEMA);
        RandomForms forms = new RandomForms(random);
        for (int batch = 0; batch < BATCHES; batch++) {
            List<List<Object>> safe = new ArrayList<>();
            List<List<Object>> answers = new ArrayList<>();
            List<Object> failing = null;
            Set<ErrorCategory> errors = Set.of();
            for (List<Object> row :
                    new RandomValues(random).rows(SCHEMA, random.nextInt(8) == 0 ? random.nextInt(3) : ROWS)) {
                List<Object> answer = expected.of(reference, row);
                Set<ErrorCategory> reached = reference.takeErrors();
                if (reached.isEmpty()) {
                    safe.add(row);
                    Optional.ofNullable(answer).ifPresent(answers::add);
                } else {
                    failing = row;
                    errors = reached;
                }
            }
            Batch input = forms.batch(SCHEMA, safe);
            try {
                assertThat(comparable(rowsOf(evaluator.apply(input))))
                        .as(subject)
                        .isEqualTo(comparable(answers));
            } catch (RuntimeException | LinkageError e) {
                throw new AssertionError(subject, e);
            }
            if (failing != null) {
                safe.add(random.nextInt(safe.size() + 1), failing);
                Batch spoiled = forms.batch(SCHEMA, safe);
                assertThatExceptionOfType(QueryException.class)
                        .as("%s on %s", subject, failing)
                        .isThrownBy(() -> evaluator.apply(spoiled))
                        .extracting(QueryException::category)
                        .isIn(errors);
            }
        }
    }
}
