package dev.anabranch.calcite.planning;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Finds the column that a field of a correlation variable stands for, while a tree is read.
 *
 * <p>Calcite's tree does not always say. Above an aggregate a variable has either the aggregate's row type or that of
 * the {@code FROM} clause, and {@code HAVING} declares only the variable of its first sub-query. So a row is known by
 * its type too, and a reference that could mean two rows, or none, is refused.
 */
final class OuterRows {
    private record Row(RelDataType type, List<Integer> fields) {}

    /** An operator whose expressions are being read, and the rows that they may refer to, the likeliest first. */
    private record Scope(Set<CorrelationId> variables, boolean isGrouped, List<Row> rows) {}

    private final IdentityHashMap<RelNode, List<Integer>> fieldsRead = new IdentityHashMap<>();
    private final Deque<Scope> scopes = new ArrayDeque<>();

    void noteRead(RelNode rel, List<Integer> fields) {
        fieldsRead.put(rel, fields);
    }

    /** Reads something in which an operator's variables stand for a row of these fields. */
    <T> T within(RelNode rel, List<Integer> fields, Supplier<T> reading) {
        List<Row> rows = new ArrayList<>();
        RelNode input = rel.getInput(0);
        boolean isPair = fields.size() > input.getRowType().getFieldCount();
        rows.add(new Row(isPair ? pairType(rel) : input.getRowType(), fields));
        RelNode below = input instanceof Filter having ? having.getInput() : input;
        if (rel instanceof SingleRel && below instanceof Aggregate aggregate) {
            if (aggregate.getInput() instanceof Project arguments) {
                rows.add(rowOf(arguments.getInput()));
            }
            rows.add(rowOf(aggregate.getInput()));
        }
        scopes.push(new Scope(rel.getVariablesSet(), rows.size() > 1, rows));
        T result = reading.get();
        scopes.pop();
        return result;
    }

    private static RelDataType pairType(RelNode join) {
        return join.getCluster()
                .getTypeFactory()
                .createJoinType(join.getInput(0).getRowType(), join.getInput(1).getRowType());
    }

    private Row rowOf(RelNode rel) {
        return new Row(rel.getRowType(), Objects.requireNonNull(fieldsRead.get(rel)));
    }

    int column(RexCorrelVariable variable, RelDataTypeField field) {
        List<Scope> declaring = scopes.stream()
                .filter(scope -> scope.variables.contains(variable.id))
                .limit(1)
                .toList();
        List<Row> rows = (declaring.isEmpty() ? scopes.stream().filter(Scope::isGrouped) : declaring.stream())
                .flatMap(scope -> rowLike(variable.getType(), field, scope).stream())
                .toList();
        if (rows.size() != 1) {
            throw new Optimizer.Unsupported("a reference to " + field.getName() + " of an unknown enclosing query");
        }
        return rows.get(0).fields.get(field.getIndex());
    }

    private static Optional<Row> rowLike(RelDataType type, RelDataTypeField field, Scope scope) {
        List<Row> possible = scope.rows.stream()
                .filter(row -> !scope.isGrouped || row.fields.size() == type.getFieldCount())
                .filter(row -> field.getIndex() < row.fields.size()
                        && SqlTypeUtil.equalSansNullability(
                                row.type.getFieldList().get(field.getIndex()).getType(), field.getType()))
                .toList();
        return possible.stream()
                .filter(row -> possible.size() == 1 || row.type.getFieldNames().equals(type.getFieldNames()))
                .findFirst();
    }
}
