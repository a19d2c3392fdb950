package dev.anabranch.bench.random;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.function.Aggregates;
import dev.anabranch.source.TableIndex;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Random joins of every kind, by every method. */
final class RandomJoins {
    private static final int MOST_PAIRS = 100_000;

    private final Draft draft;
    private final Dice dice;

    RandomJoins(Draft draft) {
        this.draft = draft;
        dice = draft.dice();
    }

    /** The names of a left and a right column, for every pair whose types go together. */
    static List<List<String>> comparablePairs(Relation left, Relation right, BiPredicate<Type, Type> goTogether) {
        return left.schema().columns().stream()
                .flatMap(a -> right.schema().columns().stream()
                        .filter(b -> goTogether.test(a.type(), b.type()))
                        .map(b -> List.of(a.name(), b.name())))
                .toList();
    }

    private static boolean areKeys(Type a, Type b) {
        return a.equals(b) || (a.isExact() && b.isExact());
    }

    private RandomScalars.Scalar condition(Relation left, Relation right) {
        return new RandomScalars(draft, left.schema().plus(right.schema().columns())).condition();
    }

    Relation join(Relation left, Relation right) {
        List<List<String>> pairs =
                dice.some(comparablePairs(left, right, RandomJoins::areKeys), dice.pick(List.of(0, 1, 1, 1, 2)));
        int kind = dice.below(pairs.isEmpty() ? 11 : 13);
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
        // DuckDB tests every pair for the last two kinds, as they are spelt here.
        long tested = keys == null || kind > 10
                ? draft.count(left.plan()) * draft.count(right.plan())
                : draft.count(left.plan().join(right.plan(), keys).limit(MOST_PAIRS + 1));
        if (tested > MOST_PAIRS) {
            return dice.oneIn(2) ? join(cutToSuit(left, right), right) : join(left, cutToSuit(right, left));
        }
        RandomScalars.Scalar residual = pairs.isEmpty() || dice.oneIn(3) ? condition(left, right) : null;
        if (residual != null) {
            keys = keys == null ? JoinKeys.on(residual.expression()) : keys.where(residual.expression());
        }
        JoinKeys byHash = Objects.requireNonNull(keys);
        JoinKeys on =
                pairs.isEmpty() ? byHash : dice.pick(List.of(byHash, byHash, byHash.byMerge(), byHash.partitioned()));
        String equal = "(" + String.join(" AND ", equalities) + ")";
        String rest = residual == null ? "true" : residual.sql();
        String matches = equal + " AND " + rest;
        Plan l = left.plan();
        Plan r = right.plan();
        String mark = draft.newName();
        // IN, spelt out: true if some pair is equal, and else NULL if some pair's equality is.
        String in = "CASE WHEN " + exists(right, matches) + " THEN true WHEN "
                + exists(right, equal + " IS NULL AND " + rest) + " THEN NULL ELSE false END";
        return switch (kind) {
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
                if (pairs.size() == 1 && residual == null) {
                    yield scalarPerKey(left, right, on, pairs.get(0).get(1), equal);
                }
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

    private Relation scalarPerKey(Relation left, Relation right, JoinKeys on, String key, String matches) {
        String rows = draft.newName();
        Plan counts = right.plan().groupBy(key).aggregate(Aggregates.count().as(rows));
        return pairsOf(
                left.plan().scalarJoin(counts, on),
                left,
                "LEFT JOIN",
                right.then(counts, key + ", count(*) AS " + rows, "GROUP BY " + key),
                matches);
    }

    private Relation cutToSuit(Relation input, Relation other) {
        return input.limit(dice, MOST_PAIRS / draft.count(other.plan()), 0);
    }

    /** A join that looks keys up in an index of a table, whose columns have the names of {@code right}. */
    Relation lookUp(Relation left, Relation right, RandomTable table) {
        List<List<String>> pairs = dice.some(
                comparablePairs(left, right, (a, b) -> areKeys(a, b) && a.scale() <= b.scale()),
                dice.pick(List.of(1, 1, 2)));
        List<String> indexed =
                pairs.stream().map(pair -> pair.get(1)).distinct().toList();
        if (pairs.isEmpty() || indexed.size() < pairs.size()) {
            return left;
        }
        JoinKeys on = JoinKeys.on(pairs.get(0).get(0), indexed.get(0));
        on = pairs.size() == 1 ? on : on.and(pairs.get(1).get(0), indexed.get(1));
        if (draft.count(left.plan().join(right.plan(), on).limit(MOST_PAIRS + 1)) > MOST_PAIRS) {
            return lookUp(cutToSuit(left, right), right, table);
        }
        String matches = pairs.stream().map(pair -> String.join(" = ", pair)).collect(Collectors.joining(" AND "));
        if (dice.oneIn(3)) {
            RandomScalars.Scalar residual = condition(left, right);
            on = on.where(residual.expression());
            matches += " AND " + residual.sql();
        }
        TableIndex index = new WatchedIndex(right.schema(), indexed, table.rows(), draft.hazards());
        Plan l = left.plan();
        return switch (dice.below(4)) {
            case 0 -> pairsOf(l.join(index, on), left, "JOIN", right, matches);
            case 1 -> pairsOf(l.leftJoin(index, on), left, "LEFT JOIN", right, matches);
            case 2 -> left.then(l.semiJoin(index, on), "*", "WHERE " + exists(right, matches));
            default -> left.then(l.antiJoin(index, on), "*", "WHERE NOT " + exists(right, matches));
        };
    }

    private static String exists(Relation rows, String condition) {
        return "EXISTS (FROM " + rows.from() + " WHERE " + condition + ")";
    }

    private static Relation pairsOf(Plan plan, Relation left, String join, Relation right, String condition) {
        return new Relation(plan, "FROM " + left.from() + " " + join + " " + right.from() + " ON " + condition);
    }
}
