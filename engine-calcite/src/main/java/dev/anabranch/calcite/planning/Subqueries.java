package dev.anabranch.calcite.planning;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.CASE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.COUNT;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_FALSE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MAX;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MIN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Replaces the sub-queries in one operator's expressions by columns, which it joins to that operator's input. */
final class Subqueries {
    private final Columns columns;
    private final Function<RelNode, RelReader.Read> reader;
    private Node node;

    /** The input before any sub-query was joined to it. */
    private @Nullable Node plain;

    Subqueries(Columns columns, Node input, Function<RelNode, RelReader.Read> reader) {
        this.columns = columns;
        this.reader = reader;
        node = input;
    }

    /** The input and what has been joined to it so far. */
    Node node() {
        return node;
    }

    /** The rows that meet some conditions. Those without sub-queries go first, unless one might be guarded by them. */
    Node filter(List<RexNode> conditions) {
        List<RexNode> first = new ArrayList<>();
        List<RexNode> later = new ArrayList<>();
        for (RexNode condition : conditions) {
            boolean waits =
                    RexUtil.SubQueryFinder.find(condition) != null || (!later.isEmpty() && Rexes.mayFail(condition));
            (waits ? later : first).add(condition);
        }
        node = node.filter(first);
        for (RexNode condition : later) {
            keep(condition, true);
        }
        return node;
    }

    /** Keeps the rows for which a condition has this value, which is simpler than to tell false from NULL. */
    private void keep(RexNode condition, boolean wanted) {
        if (condition.isA(SqlKind.NOT)) {
            keep(((RexCall) condition).operands.get(0), !wanted);
        } else if (condition instanceof RexSubQuery query
                && (query.isA(SqlKind.EXISTS) || EQUALS.equals(comparison(query)))) {
            Search search = search(query);
            if (wanted || !search.mayBeNull()) {
                node = decorrelator().join(node, wanted ? Kind.SEMI : Kind.ANTI, search.matches());
            } else if (search.isCorrelatedTo(node)) {
                List<RexNode> possible = search.comparisons.stream()
                        .map(each -> each.getType().isNullable() ? columns.call(IS_NOT_FALSE, each) : each)
                        .toList();
                node = decorrelator().join(node, Kind.ANTI, search.rows.filter(possible));
            } else {
                node = node.join(new Op.Join(Kind.NOT_IN, List.of(), search.comparisons, List.of()), search.rows);
            }
        } else {
            RexNode value = valueOf(condition);
            node = node.filter(List.of(wanted ? value : columns.call(SqlStdOperatorTable.NOT, value)));
        }
    }

    /** An expression with columns of {@link #node} in place of its sub-queries. */
    RexNode valueOf(RexNode expression) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitSubQuery(RexSubQuery query) {
                return switch (query.getKind()) {
                    case SCALAR_QUERY -> {
                        RelReader.Read read = read(query);
                        yield scalar(read.node(), read.fields().get(0));
                    }
                    case EXISTS, IN, SOME -> truthOf(query);
                    default -> throw new Optimizer.Unsupported("a sub-query under " + query.op.getName());
                };
            }
        });
    }

    private RexNode truthOf(RexSubQuery query) {
        Search search = search(query);
        SqlOperator comparison = comparison(query);
        if (comparison != null && !EQUALS.equals(comparison) && search.comparisons.size() == 1) {
            return byExtremes(search.rows, (RexCall) search.comparisons.get(0));
        } else if (search.mayBeNull() && (!EQUALS.equals(comparison) || search.isCorrelatedTo(node))) {
            return byBestMatch(search);
        }
        List<Integer> mark = List.of(columns.add("found", SqlTypeName.BOOLEAN));
        node = search.mayBeNull()
                ? node.join(new Op.Join(Kind.MARK, List.of(), search.comparisons, mark), search.rows)
                : decorrelator().join(node, new Op.Join(Kind.EXISTS, List.of(), List.of(), mark), search.matches());
        return columns.ref(mark.get(0));
    }

    /** A value is below, above or unlike some row's exactly if it is so for the least or the greatest. */
    private RexNode byExtremes(Node rows, RexCall comparison) {
        RexNode value = comparison.operands.get(0);
        RexInputRef candidate = (RexInputRef) comparison.operands.get(1);
        int column = candidate.getIndex();
        int least = columns.addLike(column);
        int greatest = columns.addLike(column);
        int all = columns.add("all", SqlTypeName.BIGINT);
        int known = columns.add("known", SqlTypeName.BIGINT);
        List<AggregateCall> calls = List.of(
                call(MIN, least, column), call(MAX, greatest, column), call(COUNT, all), call(COUNT, known, column));
        node = decorrelator()
                .scalar(node, rows.apply(Op.Group.by(List.of(), List.of(least, greatest, all, known), calls)));
        return columns.call(
                CASE,
                columns.call(EQUALS, columns.ref(all), columns.number(0)),
                columns.rex().makeLiteral(false),
                columns.call(
                        OR,
                        columns.call(comparison.op, value, columns.ref(least)),
                        columns.call(comparison.op, value, columns.ref(greatest))),
                columns.rex().makeLiteral(true),
                columns.call(
                        OR,
                        columns.call(IS_NULL, value),
                        columns.call(GREATER_THAN, columns.ref(all), columns.ref(known))),
                unknown(),
                columns.rex().makeLiteral(false));
    }

    /** Grades each row 2 if it matches and 1 if it might, and takes the best grade. */
    private RexNode byBestMatch(Search search) {
        RexNode matches = RexUtil.composeConjunction(columns.rex(), search.comparisons);
        Map<Integer, RexNode> definitions = new LinkedHashMap<>();
        int grade =
                columns.define("grade", columns.call(CASE, matches, columns.number(2), columns.number(1)), definitions);
        int best = columns.addLike(grade);
        Node graded =
                search.rows.filter(List.of(columns.call(IS_NOT_FALSE, matches))).compute(definitions);
        RexNode result =
                scalar(graded.apply(Op.Group.by(List.of(), List.of(best), List.of(call(MAX, best, grade)))), best);
        return columns.call(
                CASE,
                columns.call(IS_NULL, result),
                columns.rex().makeLiteral(false),
                columns.call(EQUALS, result, columns.number(2)),
                columns.rex().makeLiteral(true),
                unknown());
    }

    private RexNode scalar(Node query, int column) {
        node = decorrelator().scalar(node, query);
        return columns.ref(column);
    }

    private RexNode unknown() {
        return columns.rex().makeNullLiteral(columns.rex().getTypeFactory().createSqlType(SqlTypeName.BOOLEAN));
    }

    private AggregateCall call(SqlAggFunction function, int result, Integer... arguments) {
        return AggregateCall.create(
                function,
                false,
                false,
                false,
                List.of(),
                List.of(arguments),
                -1,
                null,
                RelCollations.EMPTY,
                columns.ref(result).getType(),
                null);
    }

    /** The rows of a sub-query, and how the outer row is compared with each: not at all, under EXISTS. */
    private record Search(Node rows, List<RexNode> comparisons) {
        Node matches() {
            return rows.filter(comparisons);
        }

        boolean mayBeNull() {
            return comparisons.stream().anyMatch(each -> each.getType().isNullable());
        }

        boolean isCorrelatedTo(Node outer) {
            return rows.outerColumns().intersects(outer.columnSet());
        }
    }

    private Search search(RexSubQuery query) {
        RelReader.Read read = read(query);
        List<RexNode> comparisons = new ArrayList<>();
        for (int i = 0; i < query.operands.size(); i++) {
            RexNode value = valueOf(query.operands.get(i));
            if (!RexUtil.isDeterministic(value) || RexOver.containsOver(value)) {
                Map<Integer, RexNode> definitions = new LinkedHashMap<>();
                value = columns.ref(columns.define("sought", value, definitions));
                node = node.compute(definitions);
            }
            if (!Objects.requireNonNull(plain)
                    .columnSet()
                    .contains(Rexes.columnsOf(value).intersect(node.columnSet()))) {
                node = Decorrelator.steady(node);
            }
            RelDataType type = query.rel.getRowType().getFieldList().get(i).getType();
            comparisons.add(columns.call(
                    Objects.requireNonNull(comparison(query)),
                    value,
                    new RexInputRef(read.fields().get(i), type)));
        }
        return new Search(read.node(), comparisons);
    }

    private static @Nullable SqlOperator comparison(RexSubQuery query) {
        return switch (query.getKind()) {
            case IN -> EQUALS;
            case SOME -> RelOptUtil.op(((SqlQuantifyOperator) query.op).comparisonKind, query.op);
            default -> null;
        };
    }

    private RelReader.Read read(RexSubQuery query) {
        RelReader.Read read = reader.apply(query.rel);
        if (plain == null) {
            node = Decorrelator.steady(node);
            plain = node;
        }
        return read;
    }

    private Decorrelator decorrelator() {
        return new Decorrelator(columns, Objects.requireNonNull(plain));
    }
}
