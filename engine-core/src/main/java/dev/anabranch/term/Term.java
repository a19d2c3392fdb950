package dev.anabranch.term;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.VectorBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A typed expression over numbered inputs. Equal terms give equal values, so each is computed once. */
public sealed interface Term permits Term.Input, Term.Constant, Term.Unknown, Compound {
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
        return false;
    }

    /** Whether it has the same value for every row, and that value is known. */
    default boolean isConstant() {
        return this instanceof Constant;
    }

    /** Its nodes, counting a shared one each time. */
    default long size() {
        return 1;
    }

    /** Tests each node before its operands, with no recursion, until one passes. */
    default boolean anyNode(Predicate<Term> test) {
        Deque<Term> pending = new ArrayDeque<>();
        for (Term node = this; node != null; node = pending.poll()) {
            if (test.test(node)) {
                return true;
            }
            for (int i = node.operands().size() - 1; i >= 0; i--) {
                pending.push(node.operands().get(i));
            }
        }
        return false;
    }

    default void forEachNode(Consumer<Term> action) {
        anyNode(node -> {
            action.accept(node);
            return false;
        });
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
    final class Bulk extends Compound<VectorFunction> {
        public Bulk(VectorFunction function, List<Term> operands, Type type) {
            super(
                    function,
                    operands,
                    type,
                    function.makesNulls() || (function.passesNulls() && anyNullable(operands)),
                    function.canFail(),
                    function.isDeterministic());
        }

        public VectorFunction function() {
            return operation;
        }

        @Override
        public Term with(List<Term> newOperands, Type newType) {
            return new Bulk(operation, newOperands, newType);
        }
    }

    /** A routine, whose result is NULL if any operand is. */
    final class Apply extends Compound<Routine> {
        public Apply(Routine routine, List<Term> operands, Type type) {
            super(routine, operands, type, anyNullable(operands), routine.canFail(), true);
        }

        public Routine routine() {
            return operation;
        }

        @Override
        public Term with(List<Term> newOperands, Type newType) {
            return new Apply(operation, newOperands, newType);
        }
    }

    /** A construct with a rule of its own for NULLs, or for which operands a row reaches. */
    final class Special extends Compound<Construct> {
        public Special(Construct construct, List<Term> operands, Type type) {
            super(construct, operands, type, givesNulls(construct, operands), false, true);
        }

        private static boolean givesNulls(Construct construct, List<Term> operands) {
            return switch (construct) {
                case IS_NULL, IS_DISTINCT -> false;
                case NULL_IF -> true;
                case AND, OR, NOT -> anyNullable(operands);
                case COALESCE, GREATER, LESSER -> operands.stream().allMatch(Term::isNullable);
                case CASE ->
                    IntStream.range(0, operands.size())
                            .anyMatch(i -> (i % 2 == 1 || i == operands.size() - 1)
                                    && operands.get(i).isNullable());
            };
        }

        public Construct construct() {
            return operation;
        }

        @Override
        public Term with(List<Term> newOperands, Type newType) {
            return new Special(operation, newOperands, newType);
        }
    }

    /** What a {@link Special} does. The last four have two operands that are stored alike. */
    enum Construct {
        AND,
        OR,
        NOT,
        IS_NULL,
        /** Conditions and results in turn, then always a result for the remaining rows. */
        CASE,
        COALESCE,
        NULL_IF,
        IS_DISTINCT,
        /** The greater operand that is not NULL; of equal ones, the first. */
        GREATER,
        LESSER
    }
}
