package dev.anabranch.expression;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A host's function applied to operands. */
public final class HostCall implements Expression {
    private final ScalarFunction function;
    private final List<Expression> operands;
    private final Extent extent;

    HostCall(ScalarFunction function, List<Expression> operands) {
        this.function = function;
        this.operands = List.copyOf(operands);
        extent = Extent.above(operands, null);
    }

    public ScalarFunction function() {
        return function;
    }

    @Override
    public List<Expression> operands() {
        return operands;
    }

    @Override
    public Expression withOperands(List<Expression> others) {
        return function.call(others.toArray());
    }

    Extent extent() {
        return extent;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return Structure.equal(this, other);
    }

    @Override
    public int hashCode() {
        return Structure.hash(this);
    }

    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        for (Expression operand : operands) {
            parts.add(operand.toString());
        }
        return function.name() + "(" + String.join(", ", parts) + ")";
    }
}
