package dev.anabranch.loop;

import static dev.anabranch.expression.Expressions.coalesce;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.nullOf;
import static dev.anabranch.expression.Expressions.when;

import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.Literal;
import dev.anabranch.term.Binder;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Seeded, well-typed expression trees over {@link RandomValues#SCHEMA}. */
final class RandomExpressions {
    /** Types that mix with each other. */
    enum Family {
        TRUTH,
        NUMBER,
        TIME,
        TEXT,
        BINARY;

        boolean has(Type type) {
            return this
                    == switch (type.kind()) {
                        case BOOLEAN -> TRUTH;
                        case DATE, TIMESTAMP -> TIME;
                        case VARCHAR -> TEXT;
                        case VARBINARY -> BINARY;
                        default -> NUMBER;
                    };
        }
    }

    private final Random random;
    private final RandomValues values;
    private final List<Expression> earlierNumbers = new ArrayList<>();

    RandomExpressions(Random random) {
        this.random = random;
        values = new RandomValues(random);
    }

    Expression any(int depth) {
        return of(family(), depth);
    }

    Family family() {
        return random.nextBoolean() ? Family.NUMBER : values.pick(List.of(Family.values()));
    }

    Expression of(Family family, int depth) {
        if (depth == 0 || random.nextInt(8) == 0) {
            return leaf(family);
        }
        int below = depth - 1;
        return switch (random.nextInt(12)) {
            case 2, 3, 4, 5 -> new RandomFunctions(this, random, below).of(family);
            case 0 -> coalesce(of(family, below), of(family, below), leaf(family));
            case 1 -> choice(family, below);
            default ->
                switch (family) {
                    case TRUTH -> condition(below);
                    case NUMBER -> number(below);
                    case TIME -> time(below);
                    case TEXT -> new RandomFunctions(this, random, below).of(family);
                    case BINARY -> leaf(family);
                };
        };
    }

    Type type(Family family) {
        return values.pick(RandomValues.TYPES.stream().filter(family::has).toList());
    }

    private Expression leaf(Family family) {
        Type type = type(family);
        return switch (random.nextInt(16)) {
            case 0 -> nullOf(type);
            case 1 -> new Literal(type, values.value(type, 127));
            case 2, 3, 4 -> new Literal(type, values.value(type, 2));
            default ->
                col(RandomValues.SCHEMA.column(RandomValues.TYPES.indexOf(type)).name());
        };
    }

    private Expression choice(Family family, int depth) {
        Expressions.CaseBuilder arms = when(of(Family.TRUTH, depth), of(family, depth));
        if (random.nextBoolean()) {
            arms = arms.when(of(Family.TRUTH, depth), of(family, depth));
        }
        return random.nextBoolean() ? arms.end() : arms.otherwise(of(family, depth));
    }

    private Expression condition(int depth) {
        int choice = random.nextInt(14);
        Family family = choice < 7 ? family() : Family.TRUTH;
        Expression a = of(family, depth);
        Expression b = of(family, depth);
        return switch (choice) {
            case 0 -> a.eq(b);
            case 1 -> a.ne(b);
            case 2 -> a.lt(b);
            case 3 -> a.le(b);
            case 4 -> a.gt(b);
            case 5 -> a.ge(b);
            case 6 -> a.isNull();
            case 7 -> a.not();
            case 8, 9 -> a.or(b);
            case 10 -> {
                Expression divisor = of(Family.NUMBER, depth);
                yield divisor.ne(0).and(leaf(Family.NUMBER).mod(divisor).lt(1));
            }
            default -> a.and(b);
        };
    }

    private Expression number(int depth) {
        Expression a = of(Family.NUMBER, depth);
        Expression b = !earlierNumbers.isEmpty() && random.nextInt(5) == 0
                ? values.pick(earlierNumbers)
                : of(Family.NUMBER, depth);
        if (depth < 2) {
            earlierNumbers.add(a);
        }
        return switch (random.nextInt(11)) {
            case 0, 1 -> a.plus(b);
            case 2 -> a.minus(b);
            case 3 -> scaleOf(a) + scaleOf(b) > Type.MAX_PRECISION ? a.minus(b) : a.times(b);
            case 4 -> a.dividedBy(b);
            case 5 -> a.mod(b);
            case 6 -> a.negate();
            case 7 -> when(b.ne(0), a.dividedBy(b)).end();
            case 8 -> date(depth).minus(date(depth));
            default -> a.cast(type(Family.NUMBER));
        };
    }

    private static int scaleOf(Expression number) {
        return Binder.bind(number, RandomValues.SCHEMA).type().scale();
    }

    private Expression time(int depth) {
        Expression days = of(Family.NUMBER, depth).cast(random.nextBoolean() ? Type.INT : Type.BIGINT);
        return switch (random.nextInt(4)) {
            case 0 -> date(depth).plus(days);
            case 1 -> date(depth).minus(days);
            case 2 -> days.plus(date(depth));
            default -> of(Family.TIME, depth).cast(type(Family.TIME));
        };
    }

    private Expression date(int depth) {
        return of(Family.TIME, depth).cast(Type.DATE);
    }
}
