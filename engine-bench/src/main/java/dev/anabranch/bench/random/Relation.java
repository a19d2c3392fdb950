package dev.anabranch.bench.random;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.stream.Collectors;

/** A query both ways. No two columns of a run have the same name, unless one relation is the other with some added. */
record Relation(Plan plan, String sql) {
    Schema schema() {
        return plan.schema();
    }

    List<String> names() {
        return schema().names();
    }

    /** The SQL as a table to select from. */
    String from() {
        return "(" + sql + ")";
    }

    /** Another query over this one. */
    Relation then(Plan next, String columns, String rest) {
        return new Relation(next, "SELECT " + columns + " FROM " + from() + " " + rest);
    }

    /** Some rows from the start of an order of all columns. */
    Relation limit(Dice dice, long count, int offset) {
        List<SortKey> order = someOrder(dice, schema().size());
        return then(
                plan.orderBy(order.toArray(SortKey[]::new)).offset(offset).limit(count),
                "*",
                orderBy(order) + " LIMIT " + count + " OFFSET " + offset);
    }

    static String orderBy(List<SortKey> keys) {
        return keys.stream()
                .map(key -> key.column()
                        + (key.descending() ? " DESC" : "")
                        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
                .collect(Collectors.joining(", ", "ORDER BY ", ""));
    }

    /** An order of some columns. By all of them, only identical rows tie. */
    List<SortKey> someOrder(Dice dice, int columnCount) {
        return dice.some(names(), columnCount).stream()
                .map(name -> new SortKey(name, dice.oneIn(2), dice.oneIn(2)))
                .toList();
    }
}
