package dev.anabranch.expression;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A condition of the form "column, operation, literal", which is what most sources can use to skip rows.
 *
 * @param operation one of the six comparisons, as read with the column on the left
 */
public record Comparison(String column, Operation operation, Literal literal) {
    /** The condition in this form, if it has it either way round. */
    public static Optional<Comparison> of(Expression condition) {
        if (!(condition instanceof Call call) || mirror(call.operation()) == null) {
            return Optional.empty();
        }
        List<Expression> sides = call.operands();
        if (sides.get(0) instanceof ColumnRef column && sides.get(1) instanceof Literal literal) {
            return Optional.of(new Comparison(column.name(), call.operation(), literal));
        }
        if (sides.get(1) instanceof ColumnRef column && sides.get(0) instanceof Literal literal) {
            Operation mirrored = Objects.requireNonNull(mirror(call.operation()));
            return Optional.of(new Comparison(column.name(), mirrored, literal));
        }
        return Optional.empty();
    }

    private static @Nullable Operation mirror(Operation operation) {
        return switch (operation) {
            case EQUAL, NOT_EQUAL -> operation;
            case LESS -> Operation.GREATER;
            case LESS_OR_EQUAL -> Operation.GREATER_OR_EQUAL;
            case GREATER -> Operation.LESS;
            case GREATER_OR_EQUAL -> Operation.LESS_OR_EQUAL;
            default -> null;
        };
    }
}
