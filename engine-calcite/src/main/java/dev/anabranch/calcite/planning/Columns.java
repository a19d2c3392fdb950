package dev.anabranch.calcite.planning;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** Numbers the columns of one query, and builds expressions over them. */
final class Columns {
    /** A tree like another but with columns of its own, and the new number of each of the other's. */
    record Copy(Node node, Map<Integer, Integer> names) {
        int of(int column) {
            return Objects.requireNonNull(names.get(column));
        }
    }

    /** Each level of correlated views may copy all that is below it. */
    private static final int MOST_COLUMNS = 50_000;

    private final RexBuilder rex;
    private final List<String> names = new ArrayList<>();
    private final List<RelDataType> types = new ArrayList<>();

    Columns(RexBuilder rex) {
        this.rex = rex;
    }

    RexBuilder rex() {
        return rex;
    }

    int add(String name, RelDataType type) {
        if (names.size() == MOST_COLUMNS) {
            throw new Optimizer.Unsupported("a query that needs more than " + MOST_COLUMNS + " columns to plan");
        }
        names.add(name);
        types.add(rex.getTypeFactory().createTypeWithNullability(type, true));
        return names.size() - 1;
    }

    int add(String name, SqlTypeName type) {
        return add(name, rex.getTypeFactory().createSqlType(type));
    }

    List<Integer> addAll(List<RelDataTypeField> fields) {
        return fields.stream()
                .map(field -> add(field.getName(), field.getType()))
                .toList();
    }

    int addLike(int column) {
        return add(name(column), types.get(column));
    }

    /** Adds a column, and its value to those that a {@link Node#compute} is to get. */
    int define(String name, RexNode value, Map<Integer, RexNode> definitions) {
        int column = add(name, value.getType());
        definitions.put(column, value);
        return column;
    }

    String name(int column) {
        return names.get(column);
    }

    /** Its type allows NULL, as an outer join may have given it one. */
    RexInputRef ref(int column) {
        return new RexInputRef(column, types.get(column));
    }

    RexNode call(SqlOperator operator, RexNode... operands) {
        return rex.makeCall(operator, operands);
    }

    RexNode equal(int left, int right) {
        return call(SqlStdOperatorTable.EQUALS, ref(left), ref(right));
    }

    RexNode same(int left, int right) {
        return call(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, ref(left), ref(right));
    }

    RexNode number(int value) {
        return rex.makeExactLiteral(BigDecimal.valueOf(value));
    }

    /** The first of two values of one type that is not NULL. */
    RexNode coalesce(RexNode first, RexNode second) {
        return call(SqlStdOperatorTable.CASE, call(SqlStdOperatorTable.IS_NOT_NULL, first), first, second);
    }

    Copy copy(Node node) {
        Map<Integer, Integer> fresh = new HashMap<>();
        return new Copy(copy(node, fresh), fresh);
    }

    private Node copy(Node node, Map<Integer, Integer> fresh) {
        List<Node> inputs =
                node.inputs().stream().map(input -> copy(input, fresh)).toList();
        node.columns().forEach(column -> fresh.computeIfAbsent(column, this::addLike));
        return new Node(node.op().renamed(column -> fresh.getOrDefault(column, column)), inputs);
    }
}
