package dev.anabranch.bench.differential;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.function.Aggregates;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Supplier;

/** Random joins of every kind, by every method. */
final class RandomJoins {
    private final Dice dice;
    private final Supplier<String> newName;

    RandomJoins(Dice dice, Supplier<String> newName) {
        this.dice = dice;
        this.newName = newName;
    }

    /** The names of a left and a right column, for every pair whose types go together. */
    static List<List<String>> comparablePairs(Relation left, Relation right, BiPredicate<Type, Type> goTogether) {
        return left.schema().columns().stream()
                .flatMap(a -> right.schema().columns().stream()
                        .filter(b -> goTogether.test(a.type(), b.type()))
                        .map(b -> List.of(a.name(), b.name())))
                .toList();
    }

    Relation join(Relation left, Relation right) {
        List<List<String>> pairs = dice.some(
                comparablePairs(left, right, (a, b) -> a.equals(b) || (a.isExact() && b.isExact())),
                dice.pick(List.of(0, 1, 1, 1, 2)));
        RandomScalars.Scalar residual = pairs.isEmpty() || dice.oneIn(3)
                ? new RandomScalars(dice, left.schema().plus(right.schema().columns())).condition()
                : null;
        JoinKeys keys = null;
        List<String> equalities = new ArrayList<>(List.of("true"));
        for (List<String> pair : pairs) {
            boolean nullSafe = dice.oneIn(4);
            String a = pair.get(0);
            String b = pair.get(1);
            keys = keys == null
                    ? nullSafe ? JoinKeys.onNullSafe(a, b) : JoinKeys.on(a, b)
                    : nullSafe ? keys.andNullSafe(a, b) : keys.and(a, b);
            equalities.add("(" + a + (nullSafe ? " IS NOT DISTINCT FROM " : " = ") + b + ")");
        }
        if (residual != null) {
            keys = keys == null ? JoinKeys.on(residual.expression()) : keys.where(residual.expression());
        }
        JoinKeys byHash = Objects.requireNonNull(keys);
        JoinKeys on = !pairs.isEmpty() && dice.oneIn(3) ? byHash.byMerge() : byHash;
        String equal = "(" + String.join(" AND ", equalities) + ")";
        String rest = residual == null ? "true" : residual.sql();
        String matches = equal + " AND " + rest;
        Plan l = left.plan();
        Plan r = right.plan();
        String mark = newName.get();
        // IN, spelt out: true if some pair is equal, and else NULL if some pair's equality is.
        String in = "CASE WHEN " + exists(right, matches) + " THEN true WHEN "
                + exists(right, equal + " IS NULL AND " + rest) + " THEN NULL ELSE false END";
        return switch (dice.below(pairs.isEmpty() ? 11 : 13)) {
            case 0, 1 -> pairsOf(l.join(r, on), left, "JOIN", right, matches);
            case 2 -> pairsOf(l.leftJoin(r, on), left, "LEFT JOIN", right, matches);
            case 3 -> pairsOf(l.rightJoin(r, on), left, "RIGHT JOIN", right, matches);
            case 4 -> pairsOf(l.fullJoin(r, on), left, "FULL JOIN", right, matches);
            case 5 -> left.then(l.semiJoin(r, on), "*", "WHERE " + exists(right, matches));
            case 6 -> left.then(l.antiJoin(r, on), "*", "WHERE NOT " + exists(right, matches));
            case 7 -> right.then(l.rightSemiJoin(r, on), "*", "WHERE " + exists(left, matches));
            case 8 -> right.then(l.rightAntiJoin(r, on), "*", "WHERE NOT " + exists(left, matches));
            case 9 -> left.then(l.existsJoin(r, on, mark), "*, " + exists(right, matches) + " AS " + mark, "");
            case 10 -> {
                String column = dice.pick(right.names());
                yield left.then(
                        l.withScalar(r.aggregate(Aggregates.max(column).as(mark))),
                        "*, (SELECT max(" + column + ") FROM " + right.from() + ") AS " + mark,
                        "");
            }
            case 11 -> left.then(l.notIn(r, byHash), "*", "WHERE NOT (" + in + ")");
            default -> left.then(l.markJoin(r, byHash, mark), "*, " + in + " AS " + mark, "");
        };
    }

    private static String exists(Relation rows, String condition) {
        return "EXISTS (FROM " + rows.from() + " WHERE " + condition + ")";
    }

    private static Relation pairsOf(Plan plan, Relation left, String join, Relation right, String condition) {
        return new Relation(
                plan,
                "FROM " + left.from() + " " + join + " " + right.from() + " ON " + condition,
                (left.mostRows() + 1) * (right.mostRows() + 1));
    }
}
