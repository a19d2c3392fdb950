package dev.anabranch.bench.random;

import dev.anabranch.expression.ScalarFunction;
import dev.anabranch.function.AggregateFunction;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** A host's own functions, with each kind of declaration, that compute what one of DuckDB's does. */
final class HostFunctions {
    static final ScalarFunction BIT_COUNT = ScalarFunction.named("bit_count", Type.INT, Type.BIGINT)
            .deterministic()
            .neverFails()
            .computedBy(
                    (in, row, out) -> out.setLong(0, Long.bitCount(in.column(0).getLong(row))));

    static final ScalarFunction OR_ZERO = ScalarFunction.named("or_zero", Type.BIGINT, Type.BIGINT)
            .deterministic()
            .seesNulls()
            .computedBy((in, row, out) ->
                    out.setLong(0, in.column(0).isNull(row) ? 0 : in.column(0).getLong(row)));

    static final ScalarFunction REVERSE = ScalarFunction.named("reverse", Type.VARCHAR, Type.VARCHAR)
            .computedByEach(() -> {
                StringBuilder text = new StringBuilder();
                return (in, row, out) -> {
                    text.setLength(0);
                    out.set(0, text.append(in.column(0).get(row)).reverse().toString());
                };
            });

    static final List<AggregateFunction> AGGREGATES =
            List.of(new Bitwise("bit_and", -1, (a, b) -> a & b), new Bitwise("bit_xor", 0, (a, b) -> a ^ b));

    private record Bitwise(String name, long identity, LongBinaryOperator fold) implements AggregateFunction {
        @Override
        public Type argumentType() {
            return Type.BIGINT;
        }

        @Override
        public Type resultType() {
            return Type.BIGINT;
        }

        @Override
        public int stateWords() {
            return 1;
        }

        @Override
        public void start(long[] state, int at) {
            state[at] = identity;
        }

        @Override
        public void add(long[] state, int at, Vector values, int row) {
            state[at] = fold.applyAsLong(state[at], values.getLong(row));
        }

        @Override
        public void merge(long[] state, int at, long[] other) {
            state[at] = fold.applyAsLong(state[at], other[0]);
        }

        @Override
        public void finish(long[] state, VectorBuffer result) {
            result.appendLong(state[0]);
        }
    }

    private HostFunctions() {}
}
