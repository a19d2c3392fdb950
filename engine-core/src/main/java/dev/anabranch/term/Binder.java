package dev.anabranch.term;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Call;
import dev.anabranch.expression.Cast;
import dev.anabranch.expression.ColumnRef;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.HostCall;
import dev.anabranch.expression.Literal;
import dev.anabranch.expression.Operation;
import dev.anabranch.expression.Parameter;
import dev.anabranch.type.Schema;
import java.util.ArrayList;
import java.util.List;

/** Resolves an expression's names against a schema and gives every node its type. */
public final class Binder {
    /** How much of an expression an error quotes. */
    private static final int QUOTED_CHARACTERS = 200;

    private Binder() {}

    /** Binds an expression that must be BOOLEAN. */
    public static Term bindCondition(Expression condition, Schema schema) {
        Term term = bind(condition, schema);
        try {
            return Terms.requireCondition(term, "a condition");
        } catch (QueryException e) {
            throw within(condition, e);
        }
    }

    public static Term bind(Expression expression, Schema schema) {
        // Only this recurses, so that a level takes one small frame.
        List<Term> operands = new ArrayList<>();
        for (Expression operand : expression.operands()) {
            operands.add(bind(operand, schema));
        }
        return bindNode(expression, operands, schema);
    }

    private static Term bindNode(Expression expression, List<Term> operands, Schema schema) {
        if (expression instanceof ColumnRef column) {
            return Term.Input.of(schema, schema.indexOf(column.name()));
        } else if (expression instanceof Literal literal) {
            return new Term.Constant(literal.type(), literal.value());
        } else if (expression instanceof Parameter parameter) {
            return parameter
                    .valueIn(schema)
                    .map(value -> bind(value, schema))
                    .orElse(new Term.Unknown(parameter.name(), parameter.type()));
        }
        try {
            if (expression instanceof HostCall call) {
                return HostFunction.call(call.function(), operands);
            }
            return expression instanceof Cast cast
                    ? Casts.cast(operands.get(0), cast.type())
                    : call(((Call) expression).operation(), operands);
        } catch (QueryException e) {
            throw within(expression, e);
        }
    }

    private static Term call(Operation operation, List<Term> operands) {
        Term first = operands.get(0);
        Term last = operands.getLast();
        return switch (operation) {
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER -> Arithmetic.of(operation, first, last);
            case NEGATE -> Arithmetic.negate(first);
            case EQUAL -> Terms.equal(first, last);
            case NOT_EQUAL -> Terms.not(Terms.equal(first, last));
            case LESS -> Terms.less(first, last);
            case LESS_OR_EQUAL -> Terms.not(Terms.less(last, first));
            case GREATER -> Terms.less(last, first);
            case GREATER_OR_EQUAL -> Terms.not(Terms.less(first, last));
            case AND -> Terms.logic(Term.Construct.AND, operands);
            case OR -> Terms.logic(Term.Construct.OR, operands);
            case NOT -> Terms.not(first);
            case IS_NULL -> Terms.isNull(first);
            case CASE -> Terms.choice(operands);
            case COALESCE -> Terms.coalesce(operands);
            case IN -> InList.of(first, operands.subList(1, operands.size()));
            case LIKE -> Like.of(operands);
            case NULL_IF -> Choices.nullIf(operands);
            case IS_DISTINCT_FROM -> Choices.isDistinct(operands);
            case GREATEST -> Choices.extreme(Term.Construct.GREATER, operands);
            case LEAST -> Choices.extreme(Term.Construct.LESSER, operands);
            case APPEND,
                    CONCAT,
                    SUBSTRING,
                    LEFT,
                    RIGHT,
                    LENGTH,
                    UPPER,
                    LOWER,
                    TRIM,
                    LTRIM,
                    RTRIM,
                    REPLACE,
                    POSITION,
                    STARTS_WITH,
                    ENDS_WITH,
                    CONTAINS -> TextTerms.of(operation, operands);
            case ABS, SIGN, ROUND, TRUNCATE, FLOOR, CEIL, SQRT, POWER, EXP, LN -> NumberTerms.of(operation, operands);
            case EXTRACT, DATE_TRUNC, DATE_ADD, DATE_DIFF -> TimeTerms.of(operation, operands);
        };
    }

    private static QueryException within(Expression expression, QueryException cause) {
        String text = expression.toString();
        String quoted = text.length() > QUOTED_CHARACTERS ? text.substring(0, QUOTED_CHARACTERS) + "..." : text;
        return new QueryException(cause.category(), "in " + quoted + ": " + cause.getMessage());
    }
}
