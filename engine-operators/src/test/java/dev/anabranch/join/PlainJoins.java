package dev.anabranch.join;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.support.CheckedEngine.row;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.support.SampleTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** What every kind of join gives for two tables that start with a key and a number, worked out by plain loops. */
final class PlainJoins {
    private final SampleTable a;
    private final SampleTable b;
    private final Plan x;
    private final Plan y;
    private final List<List<Object>> pairs = new ArrayList<>();
    private final List<List<Object>> marked = new ArrayList<>();
    private final Set<List<Object>> matched = new HashSet<>();
    private final Set<List<Object>> found = new HashSet<>();

    /** {@code residual} is given the numbers of a left and a right row. */
    PlainJoins(SampleTable a, SampleTable b, BiPredicate<Integer, Integer> residual) {
        this.a = a;
        this.b = b;
        x = a.scan();
        y = b.scan();
        for (List<Object> l : a.rows()) {
            boolean might = false;
            for (List<Object> r : b.rows()) {
                boolean counts = residual.test((Integer) l.get(1), (Integer) r.get(1));
                might |= counts && (l.get(0) == null || r.get(0) == null);
                if (counts && l.get(0) != null && l.get(0).equals(r.get(0))) {
                    pairs.add(both(l, r));
                    matched.add(l);
                    found.add(r);
                }
            }
            marked.add(both(l, row(might && !matched.contains(l) ? null : (Object) matched.contains(l))));
        }
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** Gives a check each kind's plan and rows. The rows are null where the plan must fail with too many. */
    void forEachKind(JoinKeys keys, BiConsumer<Plan, List<List<Object>>> check) {
        List<List<Object>> lone =
                a.rows().stream().filter(l -> !matched.contains(l)).toList();
        List<List<Object>> lost =
                b.rows().stream().filter(r -> !found.contains(r)).toList();
        List<List<Object>> left = lone.stream()
                .map(l -> both(l, Collections.nCopies(b.schema().size(), null)))
                .toList();
        List<List<Object>> right = lost.stream()
                .map(r -> both(Collections.nCopies(a.schema().size(), null), r))
                .toList();
        check.accept(x.join(y, keys), pairs);
        check.accept(x.leftJoin(y, keys), both(pairs, left));
        check.accept(x.rightJoin(y, keys), both(pairs, right));
        check.accept(x.fullJoin(y, keys), both(both(pairs, left), right));
        check.accept(x.fullJoin(y, keys).filter(col("bid").isNull()), left);
        check.accept(x.leftJoin(y, keys).filter(col("bid").isNull()), left);
        check.accept(x.semiJoin(y, keys), List.copyOf(matched));
        check.accept(x.antiJoin(y, keys), lone);
        check.accept(x.rightSemiJoin(y, keys), List.copyOf(found));
        check.accept(x.rightAntiJoin(y, keys), lost);
        check.accept(
                x.existsJoin(y, keys, "m"),
                a.rows().stream().map(l -> both(l, row(matched.contains(l)))).toList());
        check.accept(x.scalarJoin(y, keys), pairs.size() == matched.size() ? both(pairs, left) : null);
        String method = x.join(y, keys).explain();
        if (!method.contains("merge join") && !method.contains("partitioned")) {
            int mark = a.schema().size();
            check.accept(x.markJoin(y, keys, "m"), marked);
            check.accept(
                    x.notIn(y, keys),
                    marked.stream()
                            .filter(m -> Objects.equals(m.get(mark), false))
                            .map(m -> m.subList(0, mark))
                            .toList());
        }
    }
}
