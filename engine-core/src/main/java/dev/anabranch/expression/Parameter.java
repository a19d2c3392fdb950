package dev.anabranch.expression;

import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A constant whose value is given when a query starts. */
public record Parameter(String name, Type type) implements Expression {
    public Parameter {
        Objects.requireNonNull(name);
        Objects.requireNonNull(type);
    }

    /** Its value in the query that a schema belongs to, if that has started. */
    public Optional<Literal> valueIn(Schema schema) {
        return schema.parameters().find(name, type).map(given -> new Literal(type, given.value()));
    }

    @Override
    public List<Expression> operands() {
        return List.of();
    }

    @Override
    public String toString() {
        return ":" + name;
    }
}
