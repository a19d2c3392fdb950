package dev.anabranch.term;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.VectorBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A typed expression over numbered inputs. Equal terms give equal values, so each is computed once. */
public sealed interface Term {
    Type type();

    List<Term> operands();

    /** The same node over other operands and as a type that is stored alike. */
    Term with(List<Term> newOperands, Type newType);

    boolean isNullable();

    /**
     * Whether some row could raise an error, in which case it must never run ahead of its guard. A term that is not
     * deterministic counts too, since it must be neither moved nor repeated.
     */
    default boolean canFail() {
        return anyNode(node -> (node instanceof Apply apply && apply.routine().canFail())
                || (node instanceof Bulk bulk
                        && (bulk.function().canFail() || !bulk.function().isDeterministic())));
    }

    /** Whether it has the same value for every row, and that value is known. */
    default boolean isConstant() {
        return !anyNode(node -> node instanceof Input
                || node instanceof Unknown
                || (node instanceof Bulk bulk && !bulk.function().isDeterministic()));
    }

    default boolean anyNode(Predicate<Term> test) {
        if (test.test(this)) {
            return true;
        }
        for (Term operand : operands()) {
            if (operand.anyNode(test)) {
                return true;
            }
        }
        return false;
    }

    default void forEachNode(Consumer<Term> action) {
        action.accept(this);
        for (Term operand : operands()) {
            operand.forEachNode(action);
        }
    }

    /** A column of the batch. */
    record Input(int index, Type type, boolean isNullable) implements Term {
        public static Input of(Schema schema, int index) {
            return new Input(
                    index, schema.column(index).type(), schema.column(index).isNullable());
        }

        @Override
        public List<Term> operands() {
            return List.of();
        }

        @Override
        public Term with(List<Term> newOperands, Type newType) {
            return new Input(index, newType, isNullable);
        }
    }

    /** A Java value. It reaches generated loops as a parameter, never as code. */
    record Constant(Type type, @Nullable Object value) implements Term {
        @Override
        public List<Term> operands() {
            return List.of();
        }

        @Override
        public Term with(List<Term> newOperands, Type newType) {
            return new Constant(
                    newType, VectorBuffer.constant(type, value).as(newType).get(0));
        }

        @Override
        public boolean isNullable() {
            return value == null;
        }
    }

    /** A parameter while a plan is checked. It has a type, but cannot be evaluated. */
    record Unknown(String name, Type type) implements Term {
        /** The error for an operator that tries to. */
        public QueryException unbound() {
            return new QueryException(
                    ErrorCategory.BROKEN_CONTRACT,
                    "the parameter :" + name + " was bound to a schema that did not come from the operator's context");
        }

        @Override
        public List<Term> operands() {
            return List.of();
        }

        @Override
        public Term with(List<Term> newOperands, Type newType) {
            return new Unknown(name, newType);
        }

        @Override
        public boolean isNullable() {
            return true;
        }
    }

    /** A function of whole vectors. Two are the same term only if they share the function's instance. */
    record Bulk(VectorFunction function, List<Term> operands, Type type) implements Term {
        @Override
        public Term with(List<Term> newOperands, Type newType) {
            return new Bulk(function, newOperands, newType);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Bulk node
                    && function.equals(node.function)
                    && type.equals(node.type)
                    && operands.equals(node.operands);
        }

        @Override
        public int hashCode() {
            return function.hashCode();
        }

        @Override
        public boolean isNullable() {
            return function.makesNulls() || (function.passesNulls() && anyNullable(operands));
        }
    }

    /** A routine, whose result is NULL if any operand is. */
    record Apply(Routine routine, List<Term> operands, Type type) implements Term {
        @Override
        public Term with(List<Term> newOperands, Type newType) {
            return new Apply(routine, newOperands, newType);
        }

        // A record's own equals and hashCode take so many frames a level that a deep term overflows a small stack.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Apply node
                    && routine == node.routine
                    && type.equals(node.type)
                    && operands.equals(node.operands);
        }

        @Override
        public int hashCode() {
            return 31 * (31 * operands.hashCode() + type.hashCode()) + routine.hashCode();
        }

        @Override
        public boolean isNullable() {
            return anyNullable(operands);
        }
    }

    /** A construct with a rule of its own for NULLs, or for which operands a row reaches. */
    record Special(Construct construct, List<Term> operands, Type type) implements Term {
        @Override
        public Term with(List<Term> newOperands, Type newType) {
            return new Special(construct, newOperands, newType);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Special node
                    && construct == node.construct
                    && type.equals(node.type)
                    && operands.equals(node.operands);
        }

        @Override
        public int hashCode() {
            return 31 * (31 * operands.hashCode() + type.hashCode()) + construct.hashCode();
        }

        @Override
        public boolean isNullable() {
            return switch (construct) {
                case IS_NULL -> false;
                case AND, OR, NOT -> anyNullable(operands);
                case COALESCE -> operands.stream().allMatch(Term::isNullable);
                case CASE ->
                    IntStream.range(0, operands.size())
                            .anyMatch(i -> (i % 2 == 1 || i == operands.size() - 1)
                                    && operands.get(i).isNullable());
            };
        }
    }

    /** What a {@link Special} does. */
    enum Construct {
        AND,
        OR,
        NOT,
        IS_NULL,
        /** Conditions and results in turn, then always a result for the remaining rows. */
        CASE,
        COALESCE
    }

    private static boolean anyNullable(List<Term> terms) {
        for (Term term : terms) {
            if (term.isNullable()) {
                return true;
            }
        }
        return false;
    }
}
