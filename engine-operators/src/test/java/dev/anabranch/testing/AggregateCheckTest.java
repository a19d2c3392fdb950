package dev.anabranch.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.function.AggregateFunction;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The kit passes a right aggregate function, and catches each wrong one. */
class AggregateCheckTest {
    /** The mean, from a sum and a count. */
    private static class Mean implements AggregateFunction {
        @Override
        public String name() {
            return "mean";
        }

        @Override
        public Type argumentType() {
            return Type.INT;
        }

        @Override
        public Type resultType() {
            return Type.DOUBLE;
        }

        @Override
        public int stateWords() {
            return 2;
        }

        @Override
        public void add(long[] state, int at, Vector values, int row) {
            state[at] += values.getLong(row);
            state[at + 1]++;
        }

        @Override
        public void merge(long[] state, int at, long[] other) {
            state[at] += other[0];
            state[at + 1] += other[1];
        }

        @Override
        public void finish(long[] state, VectorBuffer result) {
            result.append((double) state[0] / state[1]);
        }
    }

    private static void assertCaught(Mean function, String... parts) {
        assertThatThrownBy(() ->
                        AggregateCheck.of(function).values(List.of(1, 2, 9)).produces(4.0))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(parts);
    }

    @Test
    void aRightFunctionPasses() {
        AggregateCheck.of(new Mean())
                .mostRunsOfEachKind(3)
                .values(Arrays.asList(1, null, 2, 9))
                .produces(4.0);
        AggregateCheck.of(new Mean())
                .mostRunsOfEachKind(3)
                .agreesWith(values ->
                        values.stream().mapToInt(Integer.class::cast).average().orElseThrow());
    }

    @Test
    void aGroupWithoutRowsIsRefusedSinceAnyResultWouldPass() {
        assertThatThrownBy(() -> AggregateCheck.of(new Mean()).values(List.of()).produces(42.0))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("at least one value");
    }

    @Test
    void aToleranceAdmitsOnlyWhatIsClose() {
        AggregateCheck check = AggregateCheck.of(new Mean())
                .mostRunsOfEachKind(1)
                .values(List.of(1, 1, 2))
                .tolerance(1e-4);
        check.produces(1.3333);
        assertThatThrownBy(() -> check.produces(1.333)).hasMessageContaining("missing:\n    [1.333]");
    }

    @Test
    void aMergeThatIsRightOnlyForSingleValuesIsFound() {
        assertCaught(
                new Mean() {
                    @Override
                    public void merge(long[] state, int at, long[] other) {
                        state[at] += other[0];
                        state[at + 1]++;
                    }
                },
                "mean gave wrong rows",
                "mode: merge(");
    }

    @Test
    void wordsOutsideTheStateAreGuarded() {
        assertCaught(
                new Mean() {
                    @Override
                    public void start(long[] state, int at) {
                        state[at + 2] = 0;
                    }
                },
                "wrote outside its 2 words");
    }

    @Test
    void stateOfTheFunctionsOwnIsFound() {
        assertCaught(
                new Mean() {
                    private long count;

                    @Override
                    public void start(long[] state, int at) {
                        count = 0;
                    }

                    @Override
                    public void add(long[] state, int at, Vector values, int row) {
                        state[at] += values.getLong(row);
                        state[at + 1] = ++count;
                    }
                },
                "mean gave wrong rows");
    }
}
