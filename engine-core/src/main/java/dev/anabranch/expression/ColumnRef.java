package dev.anabranch.expression;

import java.util.List;
import java.util.Set;

/** The value of an input column. */
public record ColumnRef(String name) implements Expression, NamedExpression {
    @Override
    public List<Expression> operands() {
        return List.of();
    }

    @Override
    public Set<String> columns() {
        return Set.of(name);
    }

    @Override
    public Expression expression() {
        return this;
    }

    @Override
    public String toString() {
        return name;
    }
}
