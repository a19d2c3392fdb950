package dev.anabranch.expression;

import dev.anabranch.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A conversion to another type. */
public final class Cast implements Expression {
    private final Expression operand;
    private final Type type;
    private final Extent extent;

    Cast(Expression operand, Type type) {
        this.operand = operand;
        this.type = type;
        extent = Extent.above(List.of(operand), null);
    }

    public Type type() {
        return type;
    }

    @Override
    public List<Expression> operands() {
        return List.of(operand);
    }

    @Override
    public Expression withOperands(List<Expression> others) {
        return new Cast(others.get(0), type);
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
        // Leaving the call to the concatenation would take several frames a level.
        String text = operand.toString();
        return "CAST(" + text + " AS " + type + ")";
    }
}
