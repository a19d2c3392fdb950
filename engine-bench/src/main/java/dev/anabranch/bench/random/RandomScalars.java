package dev.anabranch.bench.random;

import static dev.anabranch.expression.Expressions.*;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.expression.DateField;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.Literal;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random expressions over some columns. The SQL casts every result to our type for it, so that only values are compared. */
final class RandomScalars {
    /** An expression both ways. */
    record Scalar(Expression expression, String sql) {}

    private static final List<String> PATTERNS =
            List.of("a%", "%b", "%a%b%", "_", "%é_", "%", "", "a long%", "%😀%", "__%A");
    private static final List<Type> EXACT =
            RandomValues.TYPES.stream().filter(Type::isExact).toList();
    private static final List<DateField> UNITS =
            List.of(DateField.YEAR, DateField.QUARTER, DateField.MONTH, DateField.DAY);

    private final Draft draft;
    private final Dice dice;
    private final Schema columns;

    RandomScalars(Draft draft, Schema columns) {
        this.draft = draft;
        dice = draft.dice();
        this.columns = columns;
    }

    Scalar condition() {
        return of(Type.BOOLEAN, 2);
    }

    /** A value of a type that some column has. */
    Scalar any() {
        return of(dice.pick(columns.types()), dice.below(3));
    }

    /** A value of this type or, for an exact number, of any exact type. */
    Scalar of(Type type, int depth) {
        if (depth == 0) {
            return leaf(type);
        }
        int next = depth - 1;
        Scalar made = dice.oneIn(5)
                ? choice(type, next)
                : !type.isBytes() && dice.oneIn(12)
                        ? parsed(type, next)
                        : switch (type.kind()) {
                            case BOOLEAN -> truth(next);
                            case INT, BIGINT, DECIMAL -> exact(type, next);
                            case DOUBLE -> real(next);
                            case VARCHAR -> text(next);
                            case DATE, TIMESTAMP -> time(type, next);
                            case VARBINARY -> leaf(type);
                        };
        return new Scalar(made.expression, "CAST(" + made.sql + " AS " + typeOf(made) + ")");
    }

    Type typeOf(Scalar scalar) {
        return Plan.values(columns, List.of())
                .select(scalar.expression.as("value"))
                .schema()
                .column(0)
                .type();
    }

    private Scalar leaf(Type type) {
        List<Column> fitting = columns.columns().stream()
                .filter(c -> c.type().equals(type) || (c.type().isExact() && type.isExact()))
                .toList();
        if (fitting.isEmpty() || dice.oneIn(5)) {
            return literal(type);
        }
        String name = dice.pick(fitting).name();
        return new Scalar(col(name), name);
    }

    private Scalar literal(Type type) {
        Object value = dice.oneIn(10) ? null : RandomValues.draw(dice, type, 6, false);
        return new Scalar(
                dice.oneIn(4) ? draft.parameter(type, value) : new Literal(type, value), RandomValues.sql(type, value));
    }

    private static Scalar unary(String sql, UnaryOperator<Expression> make, Scalar a) {
        return new Scalar(make.apply(a.expression), sql.formatted(a.sql));
    }

    private static Scalar binary(String sql, BinaryOperator<Expression> make, Scalar a, Scalar b) {
        return new Scalar(make.apply(a.expression, b.expression), sql.formatted(a.sql, b.sql));
    }

    private Scalar choice(Type type, int depth) {
        Scalar a = of(type, depth);
        Scalar b = of(type, depth);
        Scalar test = of(Type.BOOLEAN, depth);
        return switch (dice.below(5)) {
            case 0 -> binary("coalesce(%s, %s)", Expressions::coalesce, a, b);
            case 1 -> binary("nullif(%s, %s)", Expressions::nullIf, a, b);
            case 2 -> binary("greatest(%s, %s)", Expressions::greatest, a, b);
            case 3 -> binary("CASE WHEN %s THEN %s END", (c, v) -> when(c, v).end(), test, a);
            default ->
                new Scalar(
                        when(test.expression, a.expression).otherwise(b.expression),
                        "CASE WHEN " + test.sql + " THEN " + a.sql + " ELSE " + b.sql + " END");
        };
    }

    /** A value that has been through text, perhaps with white space, a fraction or an exponent added. */
    private Scalar parsed(Type type, int depth) {
        Scalar value = of(type, depth);
        Type target = type.isExact() ? dice.pick(EXACT) : type;
        String end = typeOf(value).isInteger()
                ? dice.pick(List.of("", " ", ".5", ".49", "e1"))
                : type.equals(Type.BOOLEAN) || type.isDouble() ? "" : dice.pick(List.of("", " "));
        return unary(
                "(CAST(%s AS VARCHAR) || '" + end + "')",
                each -> each.cast(Type.VARCHAR).append(end).cast(target),
                value);
    }

    private Scalar truth(int depth) {
        Type type = dice.pick(columns.types());
        Scalar a = of(type, depth);
        Scalar b = of(type, depth);
        Scalar p = of(Type.BOOLEAN, depth);
        Scalar q = of(Type.BOOLEAN, depth);
        Scalar text = of(Type.VARCHAR, depth);
        String pattern = dice.pick(PATTERNS);
        List<Scalar> list =
                Stream.generate(() -> literal(type)).limit(dice.between(1, 20)).toList();
        return switch (dice.below(14)) {
            case 0 -> binary("%s = %s", Expression::eq, a, b);
            case 1 -> binary("%s <> %s", Expression::ne, a, b);
            case 2 -> binary("%s < %s", Expression::lt, a, b);
            case 3 -> binary("%s >= %s", Expression::ge, a, b);
            case 4 -> binary("%s IS DISTINCT FROM %s", Expression::isDistinctFrom, a, b);
            case 5 -> binary("%s AND %s", Expression::and, p, q);
            case 6, 7 -> binary("%s OR %s", Expression::or, p, q);
            case 8 -> unary("NOT %s", Expression::not, p);
            case 9 -> unary("%s IS NULL", Expression::isNull, a);
            case 10 -> new Scalar(text.expression.like(pattern), text.sql + " LIKE '" + pattern + "'");
            case 11 -> binary("contains(%s, %s)", Expressions::contains, text, leaf(Type.VARCHAR));
            // DuckDB's own starts_with lets a NULL through a filter if the prefix is an empty literal.
            case 12 -> binary("left(%1$s, length(%2$s)) = %2$s", Expressions::startsWith, text, leaf(Type.VARCHAR));
            default ->
                new Scalar(
                        a.expression.in(list.stream().map(Scalar::expression).toList()),
                        a.sql + list.stream().map(Scalar::sql).collect(Collectors.joining(", ", " IN (", ")")));
        };
    }

    private Scalar exact(Type type, int depth) {
        Scalar a = of(type, depth);
        Scalar b = of(type, depth);
        Type target = dice.pick(EXACT);
        DateField unit = dice.pick(UNITS);
        boolean integers = typeOf(a).isInteger() && typeOf(b).isInteger();
        return switch (dice.below(16)) {
            case 0 -> binary("%s + %s", Expression::plus, a, b);
            case 1 -> binary("%s - %s", Expression::minus, a, b);
            case 2 ->
                binary(
                        "%s * %s",
                        Expression::times, a, typeOf(a).scale() <= 2 && dice.oneIn(2) ? b : literal(Type.INT));
            case 3 -> unary("abs(%s)", Expressions::abs, a);
            case 4 -> unary("round(%s)", Expressions::round, a);
            case 5 -> unary(typeOf(a).isInteger() ? "%s" : "floor(%s)", Expressions::floor, a);
            case 6 -> unary("%s", value -> value.cast(target), a);
            case 7 -> unary("length(%s)", Expressions::length, of(Type.VARCHAR, depth));
            case 8 -> binary("strpos(%2$s, %1$s)", Expressions::position, leaf(Type.VARCHAR), of(Type.VARCHAR, depth));
            case 9 -> unary(unit + "(%s)", time -> extract(unit, time), of(Type.TIMESTAMP, depth));
            case 10 ->
                binary(
                        "date_diff('" + unit + "', %s, %s)",
                        (from, to) -> dateDiff(unit, from, to),
                        leaf(Type.DATE),
                        leaf(Type.DATE));
            case 11, 12 ->
                integers
                        ? binary("%s // nullif(%s, 0)", (n, d) -> n.dividedBy(nullIf(d, 0)), a, b)
                        : decimalQuotient(a, b);
            case 13 -> binary("%s %% nullif(%s, 0)", (n, d) -> n.mod(nullIf(d, 0)), a, b);
            case 14 ->
                unary(
                        "bit_count(CAST(%s AS BIGINT))",
                        value -> HostFunctions.BIT_COUNT.call(value.cast(Type.BIGINT)), a);
            default ->
                unary(
                        "coalesce(CAST(%s AS BIGINT), 0)",
                        value -> HostFunctions.OR_ZERO.call(value.cast(Type.BIGINT)), a);
        };
    }

    /** DuckDB divides decimals as doubles, so the SQL divides their digits as integers and rounds by hand. */
    private Scalar decimalQuotient(Scalar a, Scalar b) {
        Expression quotient = a.expression.dividedBy(nullIf(b.expression, 0));
        int scale = typeOf(new Scalar(quotient, "")).scale();
        String digits = "CAST(replace(CAST(%s AS VARCHAR), '.', '') AS HUGEINT)";
        String dividend = digits.formatted(a.sql) + " * "
                + BigInteger.TEN.pow(scale + typeOf(b).scale() - typeOf(a).scale());
        String divisor = "nullif(" + digits.formatted(b.sql) + ", 0)";
        return new Scalar(
                quotient,
                "CAST((2 * %1$s + sign(%1$s) * abs(%2$s)) // (2 * %2$s) AS DECIMAL(38,0)) * %3$s"
                        .formatted(
                                dividend, divisor, BigDecimal.valueOf(1, scale).toPlainString()));
    }

    /** Only operations whose results are exact, so that sums of them do not depend on the order of addition. */
    private Scalar real(int depth) {
        Scalar a = of(Type.DOUBLE, depth);
        return switch (dice.below(5)) {
            case 0 -> binary("%s + %s", Expression::plus, a, of(Type.DOUBLE, depth));
            case 1 -> binary("%s - %s", Expression::minus, a, of(Type.DOUBLE, depth));
            case 2 -> binary("%s * %s", Expression::times, a, literal(Type.INT));
            case 3 -> unary("ceil(%s)", Expressions::ceil, a);
            default -> unary("abs(%s)", Expressions::abs, a);
        };
    }

    private Scalar text(int depth) {
        Scalar a = of(Type.VARCHAR, depth);
        Scalar b = leaf(Type.VARCHAR);
        int start = dice.between(-2, 4);
        int count = dice.between(0, 3);
        return switch (dice.below(10)) {
            case 0 -> binary("%s || %s", Expression::append, a, b);
            case 1 -> binary("concat(%s, %s)", Expressions::concat, a, b);
            case 2 -> unary("substring(%s, " + start + ", " + count + ")", text -> substring(text, start, count), a);
            case 3 -> unary("left(%s, " + start + ")", text -> left(text, start), a);
            case 4 -> unary("right(%s, " + start + ")", text -> right(text, start), a);
            case 5 -> unary("upper(%s)", Expressions::upper, a);
            case 6 -> unary("trim(%s)", Expressions::trim, a);
            case 7 -> binary("replace(%s, %s, 'é')", (text, part) -> replace(text, part, "é"), a, b);
            case 8 -> unary("reverse(%s)", HostFunctions.REVERSE::call, a);
            default ->
                unary(
                        "%s",
                        value -> value.cast(Type.VARCHAR),
                        leaf(dice.pick(List.of(Type.INT, Type.DATE, Type.TIMESTAMP, Type.BOOLEAN))));
        };
    }

    private Scalar time(Type type, int depth) {
        Scalar a = of(type, depth);
        DateField unit = dice.pick(UNITS);
        int amount = dice.between(-14, 14);
        return switch (dice.below(3)) {
            case 0 ->
                unary(
                        "date_trunc('" + unit + "', %s)",
                        time -> dateTrunc(unit, time).cast(type),
                        a);
            case 1 ->
                unary(
                        "%s + INTERVAL (" + amount + ") " + unit,
                        time -> dateAdd(unit, amount, time).cast(type),
                        a);
            default -> unary("%s", time -> time.cast(type), leaf(type.equals(Type.DATE) ? Type.TIMESTAMP : Type.DATE));
        };
    }
}
