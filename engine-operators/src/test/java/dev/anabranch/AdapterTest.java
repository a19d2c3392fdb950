package dev.anabranch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.operator.AccumulatingDefinition;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.testing.OperatorCheck;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.RowWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The definitions that spare a simple operator its {@code step}. */
class AdapterTest extends EngineFixture {
    /** Passes even numbers on at once, and the odd ones at the end, {@code perCall} at a time. */
    private record OddLast(int perCall, AtomicInteger open) implements AccumulatingDefinition {
        @Override
        public Schema outputSchema(Schema input) {
            return input;
        }

        @Override
        public State newState(OperatorContext context) {
            Deque<Long> odd = new ArrayDeque<>();
            open.incrementAndGet();
            return new State() {
                @Override
                public void add(Batch batch, RowWriter out) {
                    for (int row = 0; row < batch.rowCount(); row++) {
                        long n = batch.column(0).getLong(row);
                        if (n % 2 == 0) {
                            out.setLong(0, n).endRow();
                        } else {
                            odd.add(n);
                        }
                    }
                }

                @Override
                public boolean finish(RowWriter out) {
                    for (int i = 0; i < perCall && !odd.isEmpty(); i++) {
                        out.setLong(0, odd.remove()).endRow();
                    }
                    return odd.isEmpty();
                }

                @Override
                public void close() {
                    open.decrementAndGet();
                }
            };
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void anAccumulatingOperatorPassesTheKitAndEmitsBatchesOfTheRightSize(int perCall) {
        OddLast operator = new OddLast(perCall, new AtomicInteger());
        OperatorCheck.of(operator)
                .mostRunsOfEachKind(10)
                .releases("states", operator.open()::get)
                .randomInputs(NumberSource.SCHEMA)
                .agreesWith(rows -> rows);

        List<Integer> sizes = new ArrayList<>();
        Plan odd = Plan.values(NumberSource.SCHEMA, Collections.nCopies(10, List.of(1L)));
        checked.rows(
                odd.apply(operator).apply(HostOperator.observing(batch -> sizes.add(batch.rowCount()))),
                lanes(1).withBatchRows(4));
        assertThat(sizes).containsExactly(4, 4, 2);
    }

    @Test
    void aSecondInputIsRefused() {
        Plan numbers = NumberSource.scan(1, 1);
        assertFails(ErrorCategory.INVALID_PLAN, () -> numbers.apply(new OddLast(1, new AtomicInteger()), numbers))
                .hasMessageContaining("OddLast takes one input, not 2");
    }
}
