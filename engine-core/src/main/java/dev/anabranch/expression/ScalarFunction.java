package dev.anabranch.expression;

import dev.anabranch.error.QueryException;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.RowWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * A host's own function of one row. It is immutable and needs no registry.
 *
 * <pre>{@code
 * ScalarFunction bits = ScalarFunction.named("bit_count", Type.INT, Type.BIGINT)
 *         .deterministic().neverFails()
 *         .computedBy((in, row, out) -> out.setLong(0, Long.bitCount(in.column(0).getLong(row))));
 * plan.filter(bits.call(col("flags")).gt(3));
 * }</pre>
 *
 * <p>A function that declares nothing is safe: it runs only for rows that reach it, and for each of them.
 */
public final class ScalarFunction {
    /** The work for one row. What it throws fails the query and reaches the reader unwrapped. */
    @FunctionalInterface
    public interface Body {
        /** Reads one row of the borrowed arguments and sets column 0 of the result, which is NULL if left unset. */
        void apply(Batch arguments, int row, RowWriter result);
    }

    private final String name;
    private final Type resultType;
    private final List<Type> argumentTypes;
    private final boolean deterministic;
    private final boolean canFail;
    private final boolean seesNulls;
    private final Supplier<? extends Body> bodies;

    private ScalarFunction(Builder builder, Supplier<? extends Body> bodies) {
        name = builder.name;
        resultType = builder.resultType;
        argumentTypes = builder.argumentTypes;
        deterministic = builder.deterministic;
        canFail = builder.canFail;
        seesNulls = builder.seesNulls;
        this.bodies = Objects.requireNonNull(bodies);
    }

    /** Starts a function. An operand of a narrower type is cast to its argument's type. */
    public static Builder named(String name, Type resultType, Type... argumentTypes) {
        return new Builder(name, resultType, List.of(argumentTypes));
    }

    /** This function applied to expressions or Java values. */
    public Expression call(Object... operands) {
        if (operands.length != argumentTypes.size()) {
            throw QueryException.invalidPlan(
                    name + " takes " + argumentTypes + ", but was given " + operands.length + " operands");
        }
        return new HostCall(
                this, Arrays.stream(operands).map(Expressions::toExpression).toList());
    }

    public String name() {
        return name;
    }

    public Type resultType() {
        return resultType;
    }

    public List<Type> argumentTypes() {
        return argumentTypes;
    }

    public boolean isDeterministic() {
        return deterministic;
    }

    public boolean canFail() {
        return canFail;
    }

    public boolean seesNulls() {
        return seesNulls;
    }

    /** A body for one thread at a time. */
    public Body newBody() {
        return bodies.get();
    }

    /** What a function promises. */
    public static final class Builder {
        private final String name;
        private final Type resultType;
        private final List<Type> argumentTypes;
        private boolean deterministic;
        private boolean canFail = true;
        private boolean seesNulls;

        private Builder(String name, Type resultType, List<Type> argumentTypes) {
            this.name = Objects.requireNonNull(name);
            this.resultType = Objects.requireNonNull(resultType);
            this.argumentTypes = argumentTypes;
        }

        /** Equal arguments give equal results, so one result may serve many rows. */
        public Builder deterministic() {
            deterministic = true;
            return this;
        }

        /** No argument makes it throw. If also deterministic, it may run ahead of guards and once per dictionary entry. */
        public Builder neverFails() {
            canFail = false;
            return this;
        }

        /** The body also gets rows with a NULL argument, which by default give NULL without it. */
        public Builder seesNulls() {
            seesNulls = true;
            return this;
        }

        /** Ends with one body, which many threads call at once. */
        public ScalarFunction computedBy(Body body) {
            Objects.requireNonNull(body);
            return computedByEach(() -> body);
        }

        /** Ends with a thread-safe source of bodies. Each is called by one thread at a time, so it may keep buffers. */
        public ScalarFunction computedByEach(Supplier<? extends Body> bodies) {
            return new ScalarFunction(this, bodies);
        }
    }
}
