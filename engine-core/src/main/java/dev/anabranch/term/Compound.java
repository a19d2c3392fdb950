package dev.anabranch.term;

import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A term with operands. What is true of the whole is worked out as it is built, so that nothing recurses, however
 * deep it is.
 */
abstract sealed class Compound<T> implements Term permits Term.Apply, Term.Bulk, Term.Special {
    final T operation;
    private final List<Term> operands;
    private final Type type;
    private final boolean isNullable;
    private final boolean canFail;
    private final boolean isConstant;
    private final long size;
    private final int hash;

    Compound(T operation, List<Term> operands, Type type, boolean isNullable, boolean fails, boolean isDeterministic) {
        this.operation = operation;
        this.operands = operands;
        this.type = type;
        this.isNullable = isNullable;
        boolean anyFails = fails || !isDeterministic;
        boolean allConstant = isDeterministic;
        long nodes = 1;
        for (Term operand : operands) {
            anyFails |= operand.canFail();
            allConstant &= operand.isConstant();
            nodes += operand.size();
        }
        canFail = anyFails;
        isConstant = allConstant;
        size = nodes;
        hash = 31 * (31 * operands.hashCode() + type.hashCode()) + operation.hashCode();
    }

    static boolean anyNullable(List<Term> terms) {
        for (Term term : terms) {
            if (term.isNullable()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public final List<Term> operands() {
        return operands;
    }

    @Override
    public final Type type() {
        return type;
    }

    @Override
    public final boolean isNullable() {
        return isNullable;
    }

    @Override
    public final boolean canFail() {
        return canFail;
    }

    @Override
    public final boolean isConstant() {
        return isConstant;
    }

    @Override
    public final long size() {
        return size;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        if (this == other) {
            return true;
        }
        if (!(other instanceof Compound<?> root) || !isLike(root)) {
            return false;
        }
        List<Term> nodes = new ArrayList<>();
        root.forEachNode(nodes::add);
        Iterator<Term> theirs = nodes.iterator();
        return !anyNode(node -> node instanceof Compound<?> compound
                ? !(theirs.next() instanceof Compound<?> their && compound.isLike(their))
                : !node.equals(theirs.next()));
    }

    private boolean isLike(Compound<?> other) {
        return hash == other.hash
                && operation.equals(other.operation)
                && type.equals(other.type)
                && operands.size() == other.operands.size();
    }

    @Override
    public final int hashCode() {
        return hash;
    }

    @Override
    public final String toString() {
        return operation + operands.toString();
    }
}
