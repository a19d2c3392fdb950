package dev.anabranch;

import dev.anabranch.aggregate.AggregateSteps;
import dev.anabranch.aggregate.GroupingSets;
import dev.anabranch.error.Limits;
import dev.anabranch.error.QueryException;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.function.Aggregate;
import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.join.JoinKind;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.planner.NumberedNode;
import dev.anabranch.planner.OrderDefinition;
import dev.anabranch.planner.Parameters;
import dev.anabranch.planner.PlanNode;
import dev.anabranch.planner.Planner;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.sort.SortDefinition;
import dev.anabranch.source.TableIndex;
import dev.anabranch.source.TableSource;
import dev.anabranch.stream.FilterDefinition;
import dev.anabranch.stream.LimitDefinition;
import dev.anabranch.stream.ProjectDefinition;
import dev.anabranch.stream.RowNumberDefinition;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.window.WindowDefinition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable operator tree, written as if it were serial. The host decides the join order; the engine decides the
 * parallelism. Each verb checks names and types at once and throws a {@link QueryException} that lists what would be
 * right. Rows come in no particular order unless {@link #orderBy} gives them one, which filters, projections, limits
 * and row numbering then keep. A sub-plan that is used more than once is computed once. A plan may be run any number
 * of times, from any thread.
 */
public final class Plan {
    private final PlanNode node;
    private final int depth;
    private volatile @Nullable NumberedNode planned;
    private volatile @Nullable Map<String, Type> parameters;

    private Plan(PlanNode node, List<Plan> inputs) {
        this.node = node;
        depth = 1 + inputs.stream().mapToInt(input -> input.depth).max().orElse(0);
        Limits.PLAN_DEPTH.check(depth);
    }

    /** All rows of a table. */
    public static Plan scan(TableSource source) {
        return of(ScanDefinition.of(source));
    }

    /** Rows of the Java objects that {@code docs/types.md} lists, one per column, with null for NULL. */
    public static Plan values(Schema schema, List<? extends List<? extends @Nullable Object>> rows) {
        MemoryTable.Builder table = MemoryTable.builder("values", schema);
        rows.forEach(row -> table.addRow(row.toArray()));
        return scan(table.build());
    }

    /** A custom operator over any number of inputs, or none. */
    public static Plan of(OperatorDefinition definition, Plan... inputs) {
        return new Plan(
                PlanNode.Apply.of(
                        definition, Stream.of(inputs).map(input -> input.node).toList()),
                List.of(inputs));
    }

    /** A custom operator whose first input is this plan. */
    public Plan apply(OperatorDefinition definition, Plan... moreInputs) {
        return of(
                definition,
                Stream.concat(Stream.of(this), Stream.of(moreInputs)).toArray(Plan[]::new));
    }

    public Schema schema() {
        return node.schema();
    }

    /** The rows for which a condition is true, rather than false or NULL. */
    public Plan filter(Expression condition) {
        return apply(new FilterDefinition(condition, null));
    }

    /** Just these columns, in this order. */
    public Plan select(String... columns) {
        return apply(ProjectDefinition.of(List.of(columns)));
    }

    /** Just these columns and computed values, in this order. */
    public Plan select(NamedExpression... columns) {
        return apply(new ProjectDefinition(List.of(columns)));
    }

    /** All columns and a computed one, which comes last unless it replaces one of its name. */
    public Plan withColumn(String name, Expression value) {
        Map<String, NamedExpression> columns = new LinkedHashMap<>();
        schema().names().forEach(column -> columns.put(column, Expressions.col(column)));
        columns.put(name, value.as(name));
        return select(columns.values().toArray(NamedExpression[]::new));
    }

    public Plan rename(String column, String newName) {
        NamedExpression[] columns =
                schema().names().stream().map(Expressions::col).toArray(NamedExpression[]::new);
        columns[schema().indexOf(column)] = Expressions.col(column).as(newName);
        return select(columns);
    }

    /**
     * An inner join by hash. The right input is held in memory, so it should be the smaller. The output has this plan's
     * columns and then the right's, whose names must differ.
     */
    public Plan join(Plan right, JoinKeys keys) {
        return Joins.join(this, right, keys, JoinKind.INNER);
    }

    /** An inner join by merge, which sorts an input unless it is in ascending order of its keys already. */
    public Plan mergeJoin(Plan right, JoinKeys keys) {
        return join(right, keys.byMerge());
    }

    /** An inner join that also gives each row of this plan that has no match, beside NULLs. */
    public Plan leftJoin(Plan right, JoinKeys keys) {
        return Joins.join(this, right, keys, JoinKind.LEFT);
    }

    /** An inner join that also gives each right row that has no match, beside NULLs. */
    public Plan rightJoin(Plan right, JoinKeys keys) {
        return Joins.join(this, right, keys, JoinKind.RIGHT);
    }

    /** An inner join that also gives each row of either input that has no match, beside NULLs. */
    public Plan fullJoin(Plan right, JoinKeys keys) {
        return Joins.join(this, right, keys, JoinKind.FULL);
    }

    /** The rows of this plan that have a match, each once: SQL's EXISTS and IN. */
    public Plan semiJoin(Plan right, JoinKeys keys) {
        return Joins.join(this, right, keys, JoinKind.SEMI);
    }

    /** The rows of this plan that have no match: SQL's NOT EXISTS. */
    public Plan antiJoin(Plan right, JoinKeys keys) {
        return Joins.join(this, right, keys, JoinKind.ANTI);
    }

    /** The right rows that have a match, each once. It suits a small right input and a large left one. */
    public Plan rightSemiJoin(Plan right, JoinKeys keys) {
        return Joins.join(this, right, keys, JoinKind.RIGHT_SEMI);
    }

    /** The right rows that have no match. It suits a small right input and a large left one. */
    public Plan rightAntiJoin(Plan right, JoinKeys keys) {
        return Joins.join(this, right, keys, JoinKind.RIGHT_ANTI);
    }

    /** The rows of this plan that could have no match whatever the NULLs in the keys stood for: SQL's NOT IN. */
    public Plan notIn(Plan right, JoinKeys keys) {
        return Joins.join(this, right, keys, JoinKind.NOT_IN);
    }

    /** Adds SQL's IN as a BOOLEAN column: whether a row has a match, or NULL if NULLs in the keys leave that open. */
    public Plan markJoin(Plan right, JoinKeys keys, String column) {
        return Joins.join(this, right, keys, JoinKind.MARK, column);
    }

    /** Adds SQL's EXISTS as a BOOLEAN column: whether a row has a match. */
    public Plan existsJoin(Plan right, JoinKeys keys, String column) {
        return Joins.join(this, right, keys, JoinKind.EXISTS, column);
    }

    /** Every pair of a row of this plan and a right row. */
    public Plan crossJoin(Plan right) {
        return join(right, JoinKeys.EVERY_PAIR);
    }

    /** Adds the columns of a plan's only row to every row: NULLs if it has none, and an error if it has several. */
    public Plan withScalar(Plan scalar) {
        return Joins.withScalar(this, scalar);
    }

    /** A left join in which a row that has two matches is an error: SQL's correlated scalar sub-query. */
    public Plan scalarJoin(Plan right, JoinKeys keys) {
        return Joins.join(this, right, keys, JoinKind.SCALAR);
    }

    /** An inner join that looks each row's keys up in a host's index. */
    public Plan join(TableIndex index, JoinKeys keys) {
        return Joins.lookUp(this, index, keys, JoinKind.INNER);
    }

    /** A left join that looks each row's keys up in a host's index. */
    public Plan leftJoin(TableIndex index, JoinKeys keys) {
        return Joins.lookUp(this, index, keys, JoinKind.LEFT);
    }

    /** A semi join that looks each row's keys up in a host's index. */
    public Plan semiJoin(TableIndex index, JoinKeys keys) {
        return Joins.lookUp(this, index, keys, JoinKind.SEMI);
    }

    /** An anti join that looks each row's keys up in a host's index. */
    public Plan antiJoin(TableIndex index, JoinKeys keys) {
        return Joins.lookUp(this, index, keys, JoinKind.ANTI);
    }

    /** Groups by columns. NULLs form one group. */
    public Grouping groupBy(String... keys) {
        return new Grouping(this, GroupingSets.by(List.of(keys)));
    }

    /**
     * Groups by each set of columns in turn. The output has the keys of all sets, in order of first mention, with NULL
     * for those that a row's set leaves out. An empty set gives its row even if there is no input.
     */
    public Grouping groupingSets(List<List<String>> sets) {
        return new Grouping(this, GroupingSets.of(sets));
    }

    /** The {@linkplain #groupingSets grouping sets} of all these keys, all but the last, and so on down to none. */
    public Grouping rollup(String... keys) {
        return new Grouping(this, GroupingSets.rollup(List.of(keys)));
    }

    /** The {@linkplain #groupingSets grouping sets} of every choice of these keys, of which there may be 12. */
    public Grouping cube(String... keys) {
        return new Grouping(this, GroupingSets.cube(List.of(keys)));
    }

    /** Each different row once. NULLs are equal here, as in all set operations. */
    public Plan distinct() {
        return SetOperations.distinct(this);
    }

    /**
     * All rows of this plan and the others. As in all set operations, columns are matched by position, cast to their
     * common type, and named as in this plan.
     */
    public Plan unionAll(Plan... others) {
        return SetOperations.unionAll(
                Stream.concat(Stream.of(this), Stream.of(others)).toList());
    }

    /** Each different row of this plan and the others once. */
    public Plan union(Plan... others) {
        return unionAll(others).distinct();
    }

    /** Each different row that both plans have, once. */
    public Plan intersect(Plan other) {
        return SetOperations.intersect(this, other);
    }

    /** Each row as often as the plan that has it less often. */
    public Plan intersectAll(Plan other) {
        return SetOperations.intersectAll(this, other);
    }

    /** Each different row that the other plan lacks, once. */
    public Plan except(Plan other) {
        return SetOperations.except(this, other);
    }

    /** Each row as many times as this plan has it more often than the other. */
    public Plan exceptAll(Plan other) {
        return SetOperations.exceptAll(this, other);
    }

    /** Exactly one row of aggregates over all rows. */
    public Plan aggregate(Aggregate... aggregates) {
        return groupBy().aggregate(aggregates);
    }

    /** The rows in an order. Those that tie come in no particular order. Under a limit it keeps only the first. */
    public Plan orderBy(SortKey... keys) {
        return apply(new OrderDefinition(List.of(keys)));
    }

    /** At most this many rows. */
    public Plan limit(long count) {
        return apply(new LimitDefinition(0, count, false));
    }

    /** All but the first rows. */
    public Plan offset(long count) {
        return apply(new LimitDefinition(count, LimitDefinition.ALL, false));
    }

    /** Adds a BIGINT column that numbers the rows from 1, in this order or, without one, as they come. */
    public Plan numberRows(String column, SortKey... order) {
        return apply(new RowNumberDefinition(column, List.of(order)));
    }

    /**
     * All columns, and then one for each function over a window. All lanes share the work, however large a partition
     * is. The rows come in no particular order.
     */
    public Plan window(Window window, WindowFunction... functions) {
        return apply(new WindowDefinition(window, List.of(functions)));
    }

    /** An exchange that the host places itself. One that would give wrong answers is refused when the plan is planned. */
    public Plan exchange(Exchange exchange) {
        exchange.check(schema());
        return new Plan(new PlanNode.Move(exchange, node, true), List.of(this));
    }

    /** Sorts the rows of each lane apart, as a merging exchange needs them. */
    public Plan sortEachLane(SortKey... keys) {
        return apply(new SortDefinition(List.of(keys), LimitDefinition.ALL));
    }

    /** The parallel plan, root first, with the node numbers that profiles and errors use. */
    public String explain() {
        return planned().explain();
    }

    /** The names and types of the values that {@link Engine#start(Plan, Map)} needs for this plan. */
    public Map<String, Type> parameters() {
        Map<String, Type> result = parameters;
        if (result == null) {
            result = Parameters.of(node);
            parameters = result;
        }
        return result;
    }

    NumberedNode planned() {
        NumberedNode result = planned;
        if (result == null) {
            result = NumberedNode.of(Planner.plan(node));
            planned = result;
        }
        return result;
    }

    @Override
    public String toString() {
        return "Plan" + schema();
    }

    /** A plan and its grouping keys, waiting for aggregates. */
    public static final class Grouping {
        private final Plan input;
        private final GroupingSets sets;

        private Grouping(Plan input, GroupingSets sets) {
            input.schema().indexesOf(sets.keys());
            this.input = input;
            this.sets = sets;
        }

        /**
         * Adds a BIGINT column after the keys, like SQL's {@code GROUPING} of them all: a bit for each key, the last
         * key's lowest, which is 1 where the row's grouping set leaves that key out.
         */
        public Grouping withGroupingId(String column) {
            return new Grouping(input, sets.withId(column));
        }

        /** One row per group: its keys, then these aggregates. */
        public Plan aggregate(Aggregate... aggregates) {
            Plan plan = input;
            for (OperatorDefinition step : AggregateSteps.of(input.schema(), sets, List.of(aggregates))) {
                plan = plan.apply(step);
            }
            return plan;
        }
    }
}
