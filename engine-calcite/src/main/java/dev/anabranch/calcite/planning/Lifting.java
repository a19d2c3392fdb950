package dev.anabranch.calcite.planning;

import com.google.common.collect.ImmutableList;
import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Rewrites a correlated tree as an uncorrelated one under conditions on the outer row, which can then be a join's.
 *
 * <p>Conditions rise through filters and inner joins as they are. Through an aggregate, limit or window only equalities
 * can rise, by becoming keys of it. Where that is not enough, the tree so far is <em>bound</em>: joined to the distinct
 * values of the outer columns, which then stand for those, so that the only conditions left say that each is the same
 * as the outer row's, NULL or not. That is the method of Neumann and Kemper, "Unnesting Arbitrary Queries" (2015).
 */
final class Lifting {
    /** For each outer row, the original tree gives the rows of this node that meet these conditions. */
    record Lifted(Node node, List<RexNode> conditions) {}

    /** A node with a column that stands for each outer column. */
    private record Bound(Node node, Map<Integer, RexNode> standIns) {}

    /** A lifted tree whose conditions read none of its columns but these keys, and only to equate them. */
    private record Keyed(Node node, List<RexNode> conditions, List<Integer> keys) {}

    private static final Set<SqlKind> ZERO_FOR_NO_ROWS = Set.of(SqlKind.COUNT, SqlKind.SUM0, SqlKind.REGR_COUNT);

    private final Columns columns;
    private final Node outer;
    private final ImmutableBitSet outerColumns;

    Lifting(Columns columns, Node outer, ImmutableBitSet outerColumns) {
        this.columns = columns;
        this.outer = outer;
        this.outerColumns = outerColumns;
    }

    Lifted lift(Node node) {
        Op op = node.op();
        if (!node.outerColumns().intersects(outerColumns)) {
            return new Lifted(node, List.of());
        } else if (op instanceof Op.Filter filter) {
            return filtered(lift(node.input()), filter.conditions());
        } else if (op instanceof Op.Compute compute) {
            return compute(lift(node.input()), compute);
        } else if (op instanceof Op.Join join) {
            return join(lift(node.input()), join, lift(node.right()));
        } else if (op instanceof Op.Group group) {
            return group.isTotal() ? totals(node) : grouped(keyed(lift(node.input())), group);
        } else if (op instanceof Op.Sort sort) {
            return sort.hasLimit() ? limited(keyed(lift(node.input())), sort) : lift(node.input());
        } else if (op instanceof Op.Once once) {
            // All its copies are in this tree, and are lifted alike.
            Lifted input = lift(node.input());
            Lifted whole = input.conditions.stream().allMatch(RexUtil::isDeterministic) ? input : lifted(bind(input));
            return new Lifted(whole.node.apply(new Op.Once(once.identity(), whole.node.columns())), whole.conditions);
        }
        return combine(node.inputs(), (Op.Combine) op);
    }

    private boolean isCorrelated(RexNode expression) {
        return Rexes.columnsOf(expression).intersects(outerColumns);
    }

    /** A condition that may fail stays behind the correlated ones, which may be its guard. */
    private Lifted filtered(Lifted input, List<RexNode> conditions) {
        List<RexNode> rising = new ArrayList<>(input.conditions);
        List<RexNode> staying = new ArrayList<>();
        for (RexNode condition : conditions) {
            boolean rises = isCorrelated(condition) || (!rising.isEmpty() && Rexes.mayFail(condition));
            (rises ? rising : staying).add(condition);
        }
        Lifted lifted = new Lifted(input.node.filter(staying), rising);
        return alreadyBound(lifted).map(this::lifted).orElse(lifted);
    }

    private Lifted compute(Lifted input, Op.Compute compute) {
        Lifted below = input;
        List<RexNode> values = compute.values();
        if (values.stream()
                .anyMatch(value -> isCorrelated(value) || (!input.conditions.isEmpty() && Rexes.mayFail(value)))) {
            Bound bound = bind(input);
            below = lifted(bound);
            values = Rexes.substituted(values, bound.standIns);
        }
        if (!compute.hasWindow()) {
            return new Lifted(below.node.apply(new Op.Compute(compute.results(), values)), below.conditions);
        }
        Keyed keyed = keyed(below);
        List<RexNode> windowed = new RexShuttle() {
            @Override
            public RexWindow visitWindow(RexWindow window) {
                return columns.rex()
                        .makeWindow(
                                Stream.concat(refs(keyed.keys).stream(), window.partitionKeys.stream())
                                        .distinct()
                                        .toList(),
                                window.orderKeys,
                                window.getLowerBound(),
                                window.getUpperBound(),
                                window.isRows(),
                                window.getExclude());
            }
        }.apply(values);
        return new Lifted(keyed.node.apply(new Op.Compute(compute.results(), windowed)), keyed.conditions);
    }

    private Lifted join(Lifted left, Op.Join join, Lifted right) {
        if (join.kind() == Kind.INNER) {
            List<RexNode> both = new ArrayList<>(left.conditions);
            both.addAll(right.conditions);
            return filtered(new Lifted(left.node.join(Kind.INNER, right.node, List.of()), both), join.conditions());
        } else if (join.kind() == Kind.FULL) {
            return fullJoin(bind(left), join, bind(right));
        }
        // Only rows that some outer row wants may be found to have two matches.
        if (right.conditions.isEmpty() && !join.reads().intersects(outerColumns) && join.kind() != Kind.SCALAR) {
            return new Lifted(left.node.join(join, right.node), left.conditions);
        }
        Bound bound = bind(left);
        List<RexNode> conditions = new ArrayList<>(right.conditions);
        conditions.addAll(join.conditions());
        Op.Join boundJoin = join.with(join.kind(), conditions).substituted(bound.standIns);
        return lifted(new Bound(bound.node.join(boundJoin, right.node), bound.standIns));
    }

    private Lifted fullJoin(Bound left, Op.Join join, Bound right) {
        List<RexNode> conditions = new ArrayList<>();
        Map<Integer, RexNode> definitions = new LinkedHashMap<>();
        Map<Integer, RexNode> standIns = new LinkedHashMap<>();
        for (int column : outerColumns) {
            RexNode first = standIn(left, column);
            RexNode second = standIn(right, column);
            conditions.add(columns.call(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, first, second));
            standIns.put(
                    column,
                    columns.ref(columns.define(columns.name(column), columns.coalesce(first, second), definitions)));
        }
        conditions.addAll(Rexes.substituted(join.conditions(), left.standIns));
        return lifted(
                new Bound(left.node.join(Kind.FULL, right.node, conditions).compute(definitions), standIns));
    }

    private Lifted grouped(Keyed input, Op.Group group) {
        if (!group.isTotal() && group.sets().stream().anyMatch(List::isEmpty)) {
            throw new Optimizer.Unsupported("an empty grouping set in a correlated sub-query");
        }
        // A grouping set may leave out the column that a condition needs, so conditions get copies.
        Map<Integer, RexNode> copies = new LinkedHashMap<>();
        Map<Integer, Integer> names = new LinkedHashMap<>();
        for (int key : input.keys) {
            boolean isAtRisk = group.keys().contains(key) && !group.isPlain();
            names.put(key, isAtRisk ? columns.define(columns.name(key), columns.ref(key), copies) : key);
        }
        UnaryOperator<List<Integer>> widen = keys ->
                Stream.concat(names.values().stream(), keys.stream()).distinct().toList();
        Op wider = new Op.Group(
                widen.apply(group.keys()), group.sets().stream().map(widen).toList(), group.results(), group.calls());
        return new Lifted(
                input.node.compute(copies).apply(wider),
                Rexes.renamed(input.conditions, column -> names.getOrDefault(column, column)));
    }

    /** An aggregate without keys has a row even for the outer values that none of its input belongs to. */
    private Lifted totals(Node total) {
        Bound values = outerValues();
        return lifted(new Bound(
                joinTotals(values.node, total, conditions -> Rexes.substituted(conditions, values.standIns)),
                values.standIns));
    }

    /** Each of some outer rows beside its result of an aggregate without keys. */
    Node joinTotals(Node rows, Node total, UnaryOperator<List<RexNode>> onThoseRows) {
        Op.Group group = (Op.Group) total.op();
        List<Integer> results = new ArrayList<>(group.results());
        Map<Integer, RexNode> zeroes = new LinkedHashMap<>();
        for (int i = 0; i < results.size(); i++) {
            AggregateCall call = group.calls().get(i);
            if (ZERO_FOR_NO_ROWS.contains(call.getAggregation().kind)) {
                int padded = columns.addLike(results.get(i));
                zeroes.put(
                        results.set(i, padded),
                        columns.coalesce(columns.ref(padded), columns.rex().makeZeroLiteral(call.type)));
            } else if (!call.type.isNullable() || call.getAggregation() instanceof SqlUserDefinedAggFunction) {
                throw new Optimizer.Unsupported(call.getAggregation().getName() + " in a correlated sub-query");
            }
        }
        Lifted groups = grouped(keyed(lift(total.input())), Op.Group.by(List.of(), results, group.calls()));
        return rows.join(Kind.LEFT, groups.node, onThoseRows.apply(groups.conditions))
                .compute(zeroes);
    }

    private Lifted limited(Keyed input, Op.Sort sort) {
        RexBuilder rex = columns.rex();
        RexNode rowNumber = rex.makeOver(
                rex.getTypeFactory().createSqlType(SqlTypeName.BIGINT),
                SqlStdOperatorTable.ROW_NUMBER,
                List.of(),
                refs(input.keys),
                sort.keys().stream().map(this::windowKey).collect(ImmutableList.toImmutableList()),
                RexWindowBounds.UNBOUNDED_PRECEDING,
                RexWindowBounds.CURRENT_ROW,
                true,
                true,
                false,
                false,
                false);
        Map<Integer, RexNode> definitions = new LinkedHashMap<>();
        RexNode place = columns.ref(columns.define("place", rowNumber, definitions));
        List<RexNode> wanted = new ArrayList<>();
        RexNode offset = sort.offset();
        RexNode fetch = sort.fetch();
        if (offset != null) {
            wanted.add(columns.call(SqlStdOperatorTable.GREATER_THAN, place, wholeRows(offset)));
            place = columns.call(SqlStdOperatorTable.MINUS, place, wholeRows(offset));
        }
        if (fetch != null) {
            wanted.add(columns.call(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, place, wholeRows(fetch)));
        }
        return new Lifted(input.node.compute(definitions).filter(wanted), input.conditions);
    }

    private RexNode wholeRows(RexNode count) {
        return SqlTypeUtil.isIntType(count.getType()) ? count : columns.call(SqlStdOperatorTable.CEIL, count);
    }

    private RexFieldCollation windowKey(RelFieldCollation key) {
        RelFieldCollation.NullDirection nulls = key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
                ? key.direction.defaultNullDirection()
                : key.nullDirection;
        SqlKind nullsAt = nulls == RelFieldCollation.NullDirection.FIRST ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST;
        return new RexFieldCollation(
                columns.ref(key.getFieldIndex()),
                key.direction.isDescending() ? Set.of(SqlKind.DESCENDING, nullsAt) : Set.of(nullsAt));
    }

    private Lifted combine(List<Node> inputs, Op.Combine combine) {
        List<Node> bound = new ArrayList<>();
        List<List<Integer>> fields = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            Bound input = bind(lift(inputs.get(i)));
            List<Integer> wider = new ArrayList<>(combine.fields().get(i));
            outerColumns.forEach(column -> wider.add(standIn(input, column).getIndex()));
            bound.add(input.node);
            fields.add(wider);
        }
        List<Integer> results = new ArrayList<>(combine.results());
        Map<Integer, RexNode> standIns = new LinkedHashMap<>();
        for (int column : outerColumns) {
            int standIn = columns.addLike(column);
            results.add(standIn);
            standIns.put(column, columns.ref(standIn));
        }
        return lifted(
                new Bound(new Node(new Op.Combine(combine.kind(), combine.isAll(), fields, results), bound), standIns));
    }

    private Keyed keyed(Lifted input) {
        Map<Integer, RexNode> definitions = new LinkedHashMap<>();
        Set<Integer> keys = new LinkedHashSet<>();
        List<RexNode> conditions = new ArrayList<>();
        for (RexNode condition : input.conditions) {
            if (!Rexes.columnsOf(condition).intersects(input.node.columnSet())) {
                conditions.add(condition);
                continue;
            }
            Equality equality = Equality.between(condition, input.node.columnSet(), outerColumns)
                    .orElse(null);
            if (equality == null || !equality.isExact() || Rexes.mayFail(equality.left())) {
                return keyed(lifted(bind(input)));
            }
            int key = equality.left() instanceof RexInputRef ref
                    ? ref.getIndex()
                    : columns.define("key", equality.left(), definitions);
            keys.add(key);
            conditions.add(columns.call(((RexCall) condition).op, columns.ref(key), equality.right()));
        }
        return new Keyed(input.node.compute(definitions), conditions, List.copyOf(keys));
    }

    private Bound bind(Lifted input) {
        return alreadyBound(input).orElseGet(() -> {
            Bound values = outerValues();
            Node pairs = input.node.join(Kind.INNER, values.node, List.of());
            return new Bound(pairs.filter(Rexes.substituted(input.conditions, values.standIns)), values.standIns);
        });
    }

    /** The tree as a bound one, if its conditions name a stand-in for every outer column. */
    private Optional<Bound> alreadyBound(Lifted input) {
        Map<Integer, RexNode> standIns = new LinkedHashMap<>();
        List<RexNode> others = new ArrayList<>();
        for (RexNode condition : input.conditions) {
            Equality equality = Equality.between(condition, input.node.columnSet(), outerColumns)
                    .orElse(null);
            if (equality != null
                    && equality.isNullSafe()
                    && equality.left() instanceof RexInputRef
                    && equality.right() instanceof RexInputRef
                    && SqlTypeUtil.equalSansNullability(
                            equality.left().getType(), equality.right().getType())
                    && !standIns.containsKey(equality.rightColumn())) {
                standIns.put(equality.rightColumn(), columns.ref(equality.leftColumn()));
            } else {
                others.add(condition);
            }
        }
        return standIns.size() == outerColumns.cardinality()
                ? Optional.of(new Bound(input.node.filter(Rexes.substituted(others, standIns)), standIns))
                : Optional.empty();
    }

    private Bound outerValues() {
        if (!outer.isRepeatable()) {
            throw new Optimizer.Unsupported("a sub-query that depends on rows which may differ when computed again");
        }
        Columns.Copy values = columns.copy(outer.apply(Op.Group.by(outerColumns.asList(), List.of(), List.of())));
        Map<Integer, RexNode> standIns = new LinkedHashMap<>();
        outerColumns.forEach(column -> standIns.put(column, columns.ref(values.of(column))));
        return new Bound(values.node(), standIns);
    }

    private Lifted lifted(Bound bound) {
        return new Lifted(
                bound.node,
                outerColumns.asList().stream()
                        .map(column -> columns.same(standIn(bound, column).getIndex(), column))
                        .toList());
    }

    private static RexInputRef standIn(Bound bound, int column) {
        return (RexInputRef) Objects.requireNonNull(bound.standIns.get(column));
    }

    private List<RexNode> refs(List<Integer> keys) {
        return keys.stream().<RexNode>map(columns::ref).toList();
    }
}
