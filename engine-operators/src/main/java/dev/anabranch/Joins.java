package dev.anabranch;

import static dev.anabranch.expression.Expressions.col;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.join.HashJoinDefinition;
import dev.anabranch.join.JoinKind;
import dev.anabranch.join.JoinSpec;
import dev.anabranch.join.LookupJoinDefinition;
import dev.anabranch.join.MergeJoinDefinition;
import dev.anabranch.join.NestedLoopJoinDefinition;
import dev.anabranch.join.PartitionedJoinDefinition;
import dev.anabranch.join.SpareNames;
import dev.anabranch.source.TableIndex;
import dev.anabranch.type.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the join verbs into operators. Where the keys cannot be compared as they stand, they are computed in working
 * columns, which are dropped again.
 */
final class Joins {
    private Joins() {}

    static Plan join(Plan left, Plan right, JoinKeys on, JoinKind kind) {
        return join(left, right, on, kind, null);
    }

    static Plan join(Plan left, Plan right, JoinKeys on, JoinKind kind, @Nullable String mark) {
        Schema a = left.schema();
        Schema b = right.schema();
        check(a, b, on);
        Plan direct = apply(left, right, on, on.keys, kind, mark);
        boolean isDirect = on.keys.stream()
                .allMatch(key -> a.column(key.left())
                                .type()
                                .isStoredLike(b.column(key.right()).type())
                        && !(kind.isNullAware() && a.contains(key.right()))
                        && !(kind.padsLeft() && key.left().equals(key.right())));
        if (isDirect) {
            return direct;
        }
        WorkingKeys working = new WorkingKeys(new SpareNames(a, b, direct.schema()));
        Map<String, NamedExpression> output = new LinkedHashMap<>();
        direct.schema().names().forEach(name -> output.put(name, col(name)));
        List<NamedExpression> rightColumns = columnsOf(b);
        for (JoinSpec.Key key : on.keys) {
            working.add(a.column(key.left()), b.column(key.right()), key.isNullSafe());
            String name = key.left();
            if (kind.givesPairs() && name.equals(key.right())) {
                String spare = working.spareName(name);
                rightColumns.remove(col(name));
                rightColumns.add(col(name).as(spare));
                if (kind.padsLeft()) {
                    output.put(
                            name,
                            (kind == JoinKind.RIGHT ? col(spare) : Expressions.coalesce(col(name), col(spare)))
                                    .as(name));
                }
            }
        }
        Plan joined = apply(
                select(left, columnsOf(a), working.left),
                select(right, rightColumns, working.right),
                on,
                working.keys,
                kind,
                mark);
        return select(joined, List.copyOf(output.values()), List.of());
    }

    private static Plan apply(
            Plan left, Plan right, JoinKeys on, List<JoinSpec.Key> keys, JoinKind kind, @Nullable String mark) {
        Expression possible = kind.isNullAware() ? allOf(mightEqual(keys, on.comparison), on.residual) : null;
        JoinSpec spec = new JoinSpec(kind, keys, allOf(on.comparison, on.residual), possible, mark, null);
        return left.apply(
                switch (on.method) {
                    case STORED -> keys.isEmpty() ? new NestedLoopJoinDefinition(spec) : new HashJoinDefinition(spec);
                    case PARTITIONED -> new PartitionedJoinDefinition(spec);
                    case MERGE -> new MergeJoinDefinition(spec);
                },
                right);
    }

    /** True unless the keys, or the comparison that stands for them, are known to differ. */
    private static @Nullable Expression mightEqual(List<JoinSpec.Key> keys, @Nullable Expression comparison) {
        Expression all = comparison == null ? null : comparison.isNull();
        for (JoinSpec.Key key : keys) {
            Expression left = col(key.left());
            Expression right = col(key.right());
            all = allOf(
                    all,
                    left.eq(right)
                            .or(
                                    key.isNullSafe()
                                            ? left.isNull().and(right.isNull())
                                            : left.isNull().or(right.isNull())));
        }
        return all;
    }

    private static @Nullable Expression allOf(@Nullable Expression first, @Nullable Expression second) {
        return first == null ? second : second == null ? first : first.and(second);
    }

    static Plan withScalar(Plan left, Plan scalar) {
        return join(left, scalar.limit(2), JoinKeys.EVERY_PAIR, JoinKind.SCALAR);
    }

    static Plan lookUp(Plan left, TableIndex index, JoinKeys on, JoinKind kind) {
        Schema a = left.schema();
        check(a, index.schema(), on);
        List<String> named = on.keys.stream().map(JoinSpec.Key::right).toList();
        if (on.method != JoinKeys.Method.STORED
                || named.isEmpty()
                || named.size() != index.keys().size()
                || !named.containsAll(index.keys())
                || on.keys.stream().anyMatch(JoinSpec.Key::isNullSafe)) {
            throw QueryException.invalidPlan("a lookup in " + index.name() + " needs one plain key for each of "
                    + index.keys() + ", and can neither merge nor be partitioned");
        }
        Schema output = new JoinSpec(kind, on.keys, on.residual, null, null, null).output(a, index.schema());
        WorkingKeys working = new WorkingKeys(new SpareNames(a, index.schema()));
        for (String name : index.keys()) {
            working.addLookup(
                    a.column(on.keys.get(named.indexOf(name)).left()),
                    index.schema().column(name));
        }
        JoinSpec spec = new JoinSpec(kind, working.keys, on.residual, null, null, null);
        Plan joined = select(left, columnsOf(a), working.left).apply(new LookupJoinDefinition(spec, index));
        return select(joined, columnsOf(output), List.of());
    }

    private static void check(Schema left, Schema right, JoinKeys on) {
        on.keys.forEach(key -> WorkingKeys.commonType(left.column(key.left()), right.column(key.right())));
        Expression condition = allOf(on.comparison, on.residual);
        for (String name : condition == null ? Set.<String>of() : condition.columns()) {
            if (!left.contains(name) && !right.contains(name)) {
                throw QueryException.invalidPlan("there is no column \"" + name + "\"; the columns are " + left.names()
                        + " and " + right.names());
            } else if (left.contains(name)
                    && right.contains(name)
                    && !on.keys.contains(new JoinSpec.Key(name, name, false))
                    && !on.keys.contains(new JoinSpec.Key(name, name, true))) {
                throw QueryException.invalidPlan(
                        "a join's condition reads \"" + name + "\", which both inputs have; rename one");
            }
        }
    }

    private static List<NamedExpression> columnsOf(Schema schema) {
        return schema.names().stream().map(Expressions::col).collect(Collectors.toCollection(ArrayList::new));
    }

    private static Plan select(Plan input, List<NamedExpression> columns, List<NamedExpression> more) {
        return input.select(Stream.concat(columns.stream(), more.stream()).toArray(NamedExpression[]::new));
    }
}
