package dev.anabranch.expression;

/** An output column: a plain column reference, or any expression after {@link Expression#as}. */
public sealed interface NamedExpression permits ColumnRef, NamedExpression.Alias {
    String name();

    Expression expression();

    /** An expression with a name. */
    record Alias(String name, Expression expression) implements NamedExpression {
        @Override
        public String toString() {
            return expression + " AS " + name;
        }
    }
}
