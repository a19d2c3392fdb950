package dev.anabranch.loop;

import static dev.anabranch.expression.Expressions.abs;
import static dev.anabranch.expression.Expressions.ceil;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.concat;
import static dev.anabranch.expression.Expressions.contains;
import static dev.anabranch.expression.Expressions.dateAdd;
import static dev.anabranch.expression.Expressions.dateDiff;
import static dev.anabranch.expression.Expressions.dateTrunc;
import static dev.anabranch.expression.Expressions.endsWith;
import static dev.anabranch.expression.Expressions.exp;
import static dev.anabranch.expression.Expressions.extract;
import static dev.anabranch.expression.Expressions.floor;
import static dev.anabranch.expression.Expressions.greatest;
import static dev.anabranch.expression.Expressions.least;
import static dev.anabranch.expression.Expressions.left;
import static dev.anabranch.expression.Expressions.length;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.expression.Expressions.ln;
import static dev.anabranch.expression.Expressions.lower;
import static dev.anabranch.expression.Expressions.ltrim;
import static dev.anabranch.expression.Expressions.nullIf;
import static dev.anabranch.expression.Expressions.position;
import static dev.anabranch.expression.Expressions.power;
import static dev.anabranch.expression.Expressions.replace;
import static dev.anabranch.expression.Expressions.right;
import static dev.anabranch.expression.Expressions.round;
import static dev.anabranch.expression.Expressions.rtrim;
import static dev.anabranch.expression.Expressions.sign;
import static dev.anabranch.expression.Expressions.sqrt;
import static dev.anabranch.expression.Expressions.startsWith;
import static dev.anabranch.expression.Expressions.substring;
import static dev.anabranch.expression.Expressions.trim;
import static dev.anabranch.expression.Expressions.truncate;
import static dev.anabranch.expression.Expressions.upper;

import dev.anabranch.expression.DateField;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Literal;
import dev.anabranch.loop.RandomExpressions.Family;
import dev.anabranch.term.Binder;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A seeded call of a scalar function over random operands. */
final class RandomFunctions {
    private static final List<String> PATTERN_PIECES =
            List.of("%", "%", "%", "_", "a", "b", "é", "\uD83D\uDE00", "fix", "'");

    private final RandomExpressions trees;
    private final Random random;
    private final RandomValues values;
    private final int depth;

    RandomFunctions(RandomExpressions trees, Random random, int depth) {
        this.trees = trees;
        this.random = random;
        this.depth = depth;
        values = new RandomValues(random);
    }

    Expression of(Family family) {
        if (family == Family.BINARY || random.nextInt(6) == 0) {
            return switch (random.nextInt(3)) {
                case 0 -> nullIf(operand(family), operand(family));
                case 1 -> greatest(operand(family), operand(family), operand(family));
                default -> least(operand(family), operand(family));
            };
        }
        return switch (family) {
            case TRUTH -> condition();
            case NUMBER -> number();
            case TIME ->
                random.nextBoolean()
                        ? dateTrunc(unit(), operand(Family.TIME))
                        : dateAdd(unit(), integer(), operand(Family.TIME));
            default -> textFunction();
        };
    }

    private Expression operand(Family family) {
        return trees.of(family, depth);
    }

    private Expression text() {
        return operand(Family.TEXT);
    }

    private Expression integer() {
        return random.nextBoolean() ? lit(random.nextInt(13) - 6) : col(random.nextBoolean() ? "c1" : "c2");
    }

    private DateField unit() {
        return values.pick(List.of(DateField.values()).subList(0, 10));
    }

    private Expression condition() {
        Family family = trees.family();
        return switch (random.nextInt(11)) {
            case 0, 1, 2 ->
                operand(family)
                        .in(Stream.generate(() -> candidate(family))
                                .limit(random.nextInt(8))
                                .toList());
            case 3 -> operand(family).isDistinctFrom(operand(family));
            case 4, 5 -> text().like(pattern());
            case 6 -> text().like(random.nextBoolean() ? lit(pattern() + "%") : concat(pattern(), text(), "%"), 'a');
            case 7 -> startsWith(text(), text());
            case 8 -> endsWith(text(), text());
            case 9 -> contains(text(), text());
            default -> integer().cast(Type.BOOLEAN);
        };
    }

    private Expression candidate(Family family) {
        Type type = trees.type(family);
        return random.nextInt(8) == 0
                ? trees.of(family, 0)
                : new Literal(type, values.value(type, random.nextInt(6) == 0 ? 127 : 2));
    }

    private String pattern() {
        return Stream.generate(() -> values.pick(PATTERN_PIECES))
                .limit(random.nextInt(6))
                .collect(Collectors.joining());
    }

    private Expression number() {
        Expression number = operand(Family.NUMBER);
        int digits = random.nextInt(8) == 0 ? random.nextInt(90) - 45 : random.nextInt(7) - 3;
        boolean exact = Binder.bind(number, RandomValues.SCHEMA).type().isExact();
        return switch (random.nextInt(14)) {
            case 0 -> abs(number);
            case 1 -> sign(number);
            case 2, 3 -> round(number, exact ? digits : 0);
            case 4 -> truncate(number, exact ? digits : 0);
            case 5 -> floor(number);
            case 6 -> ceil(number);
            case 7 -> values.pick(List.of(sqrt(number), exp(number), ln(number), power(number, 3)));
            case 8 -> length(random.nextBoolean() ? text() : operand(Family.BINARY));
            case 9 -> position(text(), text());
            case 10, 11 -> extract(values.pick(List.of(DateField.values())), operand(Family.TIME));
            case 12 -> dateDiff(unit(), operand(Family.TIME), operand(Family.TIME));
            default -> operand(Family.TRUTH).cast(Type.INT);
        };
    }

    private Expression textFunction() {
        Expression text = text();
        return switch (random.nextInt(11)) {
            case 0 -> substring(text, integer());
            case 1, 2 -> substring(text, integer(), integer());
            case 3 -> left(text, integer());
            case 4 -> right(text, integer());
            case 5 -> random.nextBoolean() ? upper(text) : lower(text);
            case 6 -> values.pick(List.of(trim(text, text()), ltrim(text, text()), rtrim(text, text())));
            case 7, 8 -> replace(text, text(), text());
            case 9 -> text.append(text());
            default -> concat(text, integer(), text());
        };
    }
}
