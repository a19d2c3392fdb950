package dev.anabranch.expression;

import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Type;
import dev.anabranch.vector.VectorBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A constant: a Java value of the class that belongs to its type, or NULL. */
public record Literal(Type type, @Nullable Object value) implements Expression {
    public Literal {
        value = VectorBuffer.constant(type, value).get(0);
    }

    /** The value; a byte string comes as a copy. */
    @Override
    public @Nullable Object value() {
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Literal literal
                && type.equals(literal.type)
                && Objects.deepEquals(value, literal.value);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(new Object[] {type, value});
    }

    @Override
    public List<Expression> operands() {
        return List.of();
    }

    @Override
    public String toString() {
        String text = JavaValues.format(value);
        if (value instanceof String) {
            return "'" + text.replace("'", "''") + "'";
        }
        return value instanceof LocalDate || value instanceof LocalDateTime ? type + " '" + text + "'" : text;
    }
}
