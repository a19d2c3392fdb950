package dev.anabranch.calcite.translate;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.calcite.planning.PlannedJoin;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableTableScan;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Translates a tree that the optimizer has planned. The columns of each node's plan are its fields, in their order and
 * with exactly their types. A node that is met twice gives one plan, which the engine computes once.
 */
public final class PlanTranslator {
    private final Bindings bindings;
    private final IdentityHashMap<RelNode, Plan> plans = new IdentityHashMap<>();

    public PlanTranslator(Bindings bindings) {
        this.bindings = bindings;
    }

    /** A condition over these columns, if the engine can compute it. */
    public static Optional<Expression> condition(
            RexNode condition, List<String> columns, CalciteFunctions functions, @Nullable DataContext execution) {
        try {
            return Optional.of(
                    new Scalars(columns, new Bindings(functions, execution, any -> null)).translate(condition));
        } catch (QueryException e) {
            return Optional.empty();
        }
    }

    public static boolean isComputable(Filter filter, CalciteFunctions functions) {
        return condition(filter.getCondition(), filter.getRowType().getFieldNames(), functions, null)
                .isPresent();
    }

    public Plan translate(RelNode node) {
        Plan plan = plans.get(node);
        if (plan == null) {
            plan = translateNew(node);
            plans.put(node, plan);
        }
        return plan;
    }

    private Plan translateNew(RelNode node) {
        TableSource input = bindings.input(node);
        if (input != null) {
            return Plan.scan(input);
        } else if (node instanceof TableScan scan) {
            return scan(scan);
        } else if (node instanceof Values values) {
            return values(values);
        } else if (node instanceof Filter filter) {
            Plan rows = translate(filter.getInput());
            return rows.filter(over(rows).translate(filter.getCondition()));
        } else if (node instanceof Project project) {
            return project(project);
        } else if (node instanceof org.apache.calcite.rel.core.Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (node instanceof Sort sort) {
            return sort(sort);
        } else if (node instanceof SetOp operation) {
            return combine(operation);
        } else if (node instanceof PlannedJoin join) {
            return join(join);
        }
        throw QueryException.invalidPlan("the engine has no operator like " + node.getRelTypeName());
    }

    private Scalars over(Plan rows) {
        return new Scalars(rows.schema().names(), bindings);
    }

    /** The source behind a node that scans one of the engine's own tables, or else null. */
    public static @Nullable TableSource sourceOf(RelNode node) {
        return node instanceof LogicalTableScan || node instanceof EnumerableTableScan
                ? ((TableScan) node).getTable().unwrap(TableSource.class)
                : null;
    }

    private static Plan scan(TableScan scan) {
        TableSource source = sourceOf(scan);
        if (source == null) {
            throw QueryException.invalidPlan(
                    "only Calcite can read " + scan.getTable().getQualifiedName());
        }
        return asDeclared(Plan.scan(source), scan.getRowType());
    }

    private static Plan asDeclared(Plan plan, RelDataType row) {
        Schema declared = SqlTypes.toSchema(row);
        List<Expression> values = new ArrayList<>();
        for (Column column : plan.schema().columns()) {
            values.add(Casts.widen(
                    Expressions.col(column.name()),
                    column.type(),
                    declared.column(values.size()).type()));
        }
        return Names.select(plan, values, plan.schema().names());
    }

    private Plan values(Values values) {
        Schema schema = SqlTypes.toSchema(values.getRowType());
        return Plan.values(
                schema,
                values.getTuples().stream()
                        .map(tuple -> tuple.stream()
                                .<@Nullable Object>map(
                                        literal -> Literals.translate(literal).value())
                                .toList())
                        .toList());
    }

    private Plan project(Project project) {
        Plan rows = translate(project.getInput());
        List<RexNode> values = project.getProjects();
        if (project.containsOver()) {
            Windows windows = new Windows(rows, over(rows));
            values = windows.apply(values);
            rows = windows.plan();
        }
        Scalars scalars = over(rows);
        List<Expression> columns = new ArrayList<>();
        for (RelDataTypeField field : project.getRowType().getFieldList()) {
            columns.add(scalars.translateAs(values.get(field.getIndex()), field.getType()));
        }
        return Names.select(rows, columns, Names.distinct(project.getRowType().getFieldNames()));
    }

    /** The engine computes an aggregate's argument in the loop that folds it, so a projection below is taken in. */
    private Plan aggregate(org.apache.calcite.rel.core.Aggregate aggregate) {
        RelNode input = aggregate.getInput();
        if (input instanceof Project project && !project.containsOver()) {
            Plan rows = translate(project.getInput());
            return Aggregation.translate(aggregate, rows, project.getProjects(), over(rows));
        }
        Plan rows = translate(input);
        return Aggregation.translate(
                aggregate, rows, input.getCluster().getRexBuilder().identityProjects(input.getRowType()), over(rows));
    }

    private Plan sort(Sort sort) {
        Plan rows = translate(sort.getInput());
        Map<String, SortKey> keys = new LinkedHashMap<>();
        for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
            String column = rows.schema().column(key.getFieldIndex()).name();
            keys.putIfAbsent(column, sortKey(column, key.direction, key.nullDirection));
        }
        rows = keys.isEmpty() ? rows : rows.orderBy(keys.values().toArray(SortKey[]::new));
        rows = sort.offset == null ? rows : rows.offset(bindings.count(sort.offset));
        return sort.fetch == null ? rows : rows.limit(bindings.count(sort.fetch));
    }

    static SortKey sortKey(
            String column, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {
        boolean nullsFirst = nulls == RelFieldCollation.NullDirection.UNSPECIFIED
                ? direction.isDescending()
                : nulls == RelFieldCollation.NullDirection.FIRST;
        return new SortKey(column, direction.isDescending(), nullsFirst);
    }

    private Plan combine(SetOp operation) {
        List<Plan> inputs = new ArrayList<>();
        List<RelDataTypeField> fields = operation.getRowType().getFieldList();
        for (RelNode input : operation.getInputs()) {
            Plan rows = translate(input);
            Scalars scalars = over(rows);
            List<Expression> columns = fields.stream()
                    .map(field ->
                            scalars.translateAs(RexInputRef.of(field.getIndex(), input.getRowType()), field.getType()))
                    .toList();
            inputs.add(Names.select(rows, columns, rows.schema().names()));
        }
        Plan result = inputs.remove(0);
        if (operation.kind == SqlKind.UNION) {
            Plan[] others = inputs.toArray(Plan[]::new);
            return operation.all ? result.unionAll(others) : result.union(others);
        }
        for (Plan other : inputs) {
            if (operation.kind == SqlKind.INTERSECT) {
                result = operation.all ? result.intersectAll(other) : result.intersect(other);
            } else {
                result = operation.all ? result.exceptAll(other) : result.except(other);
            }
        }
        return result;
    }

    private Plan join(PlannedJoin join) {
        Plan left = translate(join.getLeft());
        Names names = new Names(left.schema().names());
        Plan unnamed = translate(join.getRight());
        Plan right = Names.rename(
                unnamed, unnamed.schema().names().stream().map(names::like).toList());
        JoinKeys on = keysOf(join, left.schema().names(), right.schema().names());
        return switch (join.kind()) {
            case INNER ->
                join.keys().isEmpty() && join.residual().isAlwaysTrue() ? left.crossJoin(right) : left.join(right, on);
            case LEFT -> left.leftJoin(right, on);
            case RIGHT -> left.rightJoin(right, on);
            case FULL -> left.fullJoin(right, on);
            case SEMI -> left.semiJoin(right, on);
            case ANTI -> left.antiJoin(right, on);
            case RIGHT_SEMI -> left.rightSemiJoin(right, on);
            case RIGHT_ANTI -> left.rightAntiJoin(right, on);
            case NOT_IN -> left.notIn(right, on);
            case MARK -> left.markJoin(right, on, names.like("in"));
            case EXISTS -> left.existsJoin(right, on, names.like("exists"));
            case SCALAR ->
                join.keys().isEmpty() && join.residual().isAlwaysTrue()
                        ? left.withScalar(right)
                        : left.scalarJoin(right, on);
        };
    }

    private JoinKeys keysOf(PlannedJoin join, List<String> left, List<String> right) {
        JoinKeys on = null;
        for (PlannedJoin.Key key : join.keys()) {
            RelDataType a =
                    join.getLeft().getRowType().getFieldList().get(key.left()).getType();
            RelDataType b =
                    join.getRight().getRowType().getFieldList().get(key.right()).getType();
            if (!Conditions.areComparable(a, b)) {
                throw QueryException.invalidPlan("the engine cannot join " + a + " to " + b);
            }
            String x = left.get(key.left());
            String y = right.get(key.right());
            if (on == null) {
                on = key.isNullSafe() ? JoinKeys.onNullSafe(x, y) : JoinKeys.on(x, y);
            } else {
                on = key.isNullSafe() ? on.andNullSafe(x, y) : on.and(x, y);
            }
        }
        List<String> both = Stream.concat(left.stream(), right.stream()).toList();
        Expression residual = new Scalars(both, bindings).translate(join.residual());
        if (on == null) {
            // As the comparison of a null-aware join, a residual that is NULL would count as a possible match.
            boolean isNullAware = join.kind() == PlannedJoin.Kind.NOT_IN || join.kind() == PlannedJoin.Kind.MARK;
            return isNullAware ? JoinKeys.on(Expressions.lit(true)).where(residual) : JoinKeys.on(residual);
        }
        return join.residual().isAlwaysTrue() ? on : on.where(residual);
    }
}
