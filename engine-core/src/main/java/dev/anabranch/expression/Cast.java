package dev.anabranch.expression;

import dev.anabranch.type.Type;
import java.util.List;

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

    Extent extent() {
        return extent;
    }

    @Override
    public String toString() {
        return "CAST(" + operand + " AS " + type + ")";
    }
}
