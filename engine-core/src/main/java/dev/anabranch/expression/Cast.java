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
        return other instanceof Cast cast && type.equals(cast.type) && operand.equals(cast.operand);
    }

    @Override
    public int hashCode() {
        return 31 * type.hashCode() + operand.hashCode();
    }

    @Override
    public String toString() {
        return "CAST(" + operand + " AS " + type + ")";
    }
}
