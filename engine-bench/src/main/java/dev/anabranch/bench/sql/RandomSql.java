package dev.anabranch.bench.sql;

import dev.anabranch.bench.harness.Dice;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes queries with nested and correlated sub-queries over tables of few values and many NULLs, in SQL that Calcite
 * and DuckDB read alike. None can fail, and each has one answer but for the order of its rows.
 */
final class RandomSql {
    private static final int TABLES = 3;
    private static final int MOST_ROWS = 14;
    private static final int VALUES = 5;
    private static final int DEEPEST = 3;
    private static final int MOST_TABLES_READ = 10;

    /** {@code k} is unique, {@code c} is never NULL, and {@code s} is text. */
    private static final Schema SCHEMA = Schema.of(
            Column.notNull("k", Type.INT),
            Column.nullable("a", Type.INT),
            Column.nullable("b", Type.BIGINT),
            Column.notNull("c", Type.INT),
            Column.nullable("s", Type.VARCHAR));

    private static final List<String> NUMBERS = List.of("k", "a", "a", "b", "b", "c");
    private static final List<String> COMPARISONS = List.of("=", "=", "=", "<>", "<", "<=", ">", ">=");

    /** The aliases of a query's own tables, those of the enclosing queries, and how many levels may yet be nested. */
    private record Scope(List<String> own, List<String> outer, int depth) {
        List<String> all() {
            return Stream.concat(own.stream(), outer.stream()).toList();
        }

        Scope withoutSubqueries() {
            return new Scope(own, outer, 0);
        }
    }

    /** A FROM clause with its WHERE. */
    private record From(String sql, Scope scope) {}

    private final Dice dice;
    private final List<String> tableNames =
            IntStream.range(0, TABLES).mapToObj(i -> "t" + i).collect(Collectors.toCollection(ArrayList::new));
    private int aliases;

    RandomSql(Dice dice) {
        this.dice = dice;
    }

    static List<MemoryTable> tables(Dice dice) {
        List<MemoryTable> tables = new ArrayList<>();
        for (int i = 0; i < TABLES; i++) {
            MemoryTable.Builder table = MemoryTable.builder("t" + i, SCHEMA).splitRows(dice.between(2, MOST_ROWS));
            int nullsOneIn = dice.pick(List.of(2, 4, 4, 1000));
            Supplier<@Nullable Integer> value = () -> dice.oneIn(nullsOneIn) ? null : dice.below(VALUES);
            int rows = dice.oneIn(12) ? 0 : dice.between(3, MOST_ROWS);
            for (int key = 0; key < rows; key++) {
                Integer text = value.get();
                table.addRow(key, value.get(), value.get(), dice.below(VALUES), text == null ? null : "v" + text);
            }
            tables.add(table.build());
        }
        return tables;
    }

    String query() {
        if (dice.oneIn(5)) {
            String view = derived(List.of(), 1);
            tableNames.addAll(List.of("v", "v"));
            return "WITH v AS (" + view + ") " + select();
        }
        return dice.oneIn(10) ? lookUps() : select();
    }

    /** Groups by details that are joined by key, which a planner may fetch after grouping. */
    private String lookUps() {
        List<String> own = new ArrayList<>();
        StringBuilder from = new StringBuilder(" FROM " + table(own, List.of(), 1));
        String measure = aggregate(new Scope(List.copyOf(own), List.of(), 0));
        Set<String> keys = new LinkedHashSet<>();
        for (int joins = dice.between(1, 3); joins > 0; joins--) {
            String reference = column(own);
            from.append(dice.oneIn(6) ? " LEFT JOIN " : " JOIN ").append(table(own, List.of(), 0));
            String detail = own.getLast();
            from.append(" ON ").append(reference).append(" = ").append(detail).append(".k");
            keys.add(column(List.of(detail)));
            keys.add(dice.pick(List.of(reference, detail + ".k", detail + ".s")));
        }
        return "SELECT " + String.join(", ", keys) + ", " + measure + from + " GROUP BY " + String.join(", ", keys);
    }

    private String select() {
        From from = from(List.of(), dice.between(1, DEEPEST));
        Scope scope = from.scope;
        if (dice.oneIn(5)) {
            List<String> keys = Stream.generate(() -> column(scope.own))
                    .limit(dice.between(1, 3))
                    .distinct()
                    .toList();
            String list = String.join(", ", keys);
            String having = Stream.generate(
                            () -> aggregate(scope) + " " + dice.pick(COMPARISONS) + " " + scalarOf(keys))
                    .limit(dice.between(1, 2))
                    .collect(Collectors.joining(dice.pick(List.of(" AND ", " OR "))));
            String output = dice.oneIn(2) ? aggregate(scope) + ", " + list : list + ", " + aggregate(scope);
            return "SELECT " + output + (dice.oneIn(3) ? ", " + scalarOf(keys) : "") + from.sql + " GROUP BY " + list
                    + (dice.oneIn(2) ? "" : " HAVING " + having);
        }
        return "SELECT " + column(scope.own) + ", " + (dice.oneIn(2) ? scalar(scope) : number(scope)) + ", "
                + (dice.oneIn(2) ? subqueryCondition(scope) : condition(scope)) + from.sql;
    }

    private From from(List<String> outer, int depth) {
        List<String> own = new ArrayList<>();
        StringBuilder sql = new StringBuilder(" FROM ").append(table(own, outer, depth));
        while (own.size() < (outer.isEmpty() ? 4 : 2) && dice.oneIn(3)) {
            List<String> before = List.copyOf(own);
            String kind = dice.pick(List.of("", "", "LEFT ", "LEFT ", "RIGHT ", "FULL ", "LATERAL"));
            if (kind.equals("LATERAL")) {
                String lateral = derived(new Scope(before, outer, depth).all(), depth - 1);
                sql.append(dice.oneIn(2) ? " JOIN" : " LEFT JOIN")
                        .append(" LATERAL (")
                        .append(lateral)
                        .append(") ")
                        .append(alias(own))
                        .append(" ON TRUE");
                continue;
            }
            sql.append(' ').append(kind).append("JOIN ").append(table(own, kind.isEmpty() ? outer : List.of(), depth));
            sql.append(" ON ")
                    .append(column(before))
                    .append(" = ")
                    .append(column(own.subList(own.size() - 1, own.size())));
            if (dice.oneIn(3)) {
                sql.append(" AND ")
                        .append(condition(new Scope(
                                List.copyOf(own), kind.isEmpty() ? outer : List.of(), kind.isEmpty() ? depth : 0)));
            }
        }
        Scope scope = new Scope(own, outer, depth);
        List<String> conditions = new ArrayList<>();
        for (int links = outer.isEmpty() ? 0 : dice.pick(List.of(0, 1, 1, 1, 2)); links > 0; links--) {
            conditions.add(column(own) + " " + dice.pick(COMPARISONS) + " " + column(outer));
        }
        if (dice.oneIn(2)) {
            conditions.add(dice.oneIn(2) ? subqueryCondition(scope) : condition(scope));
        }
        return new From(sql + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions)), scope);
    }

    private String table(List<String> own, List<String> outer, int depth) {
        return (mayNest(depth) && dice.oneIn(6) ? "(" + derived(outer, depth - 1) + ")" : dice.pick(tableNames)) + " "
                + alias(own);
    }

    private boolean mayNest(int depth) {
        return depth > 0 && aliases < MOST_TABLES_READ;
    }

    private String alias(List<String> own) {
        own.add("x" + aliases++);
        return own.getLast();
    }

    /** A query with the columns of a table. */
    private String derived(List<String> outer, int depth) {
        From from = from(outer, Math.max(0, depth));
        Scope scope = from.scope;
        String first = column(scope.own);
        String second = column(scope.own);
        String text = dice.pick(scope.own) + ".s";
        String columns = "SELECT %s AS k, %s AS a, %s AS b, %s AS c, %s AS s";
        return switch (dice.below(7)) {
            case 0 ->
                columns.formatted(first, aggregate(scope), aggregate(scope), "count(*)", "min(" + text + ")") + from.sql
                        + " GROUP BY " + first;
            case 1 ->
                columns.formatted("count(*)", aggregate(scope), aggregate(scope), "1", "max(" + text + ")") + from.sql;
            case 2 ->
                columns.formatted(
                                first,
                                "rank() OVER (ORDER BY " + second + " NULLS FIRST)",
                                "count(*) OVER (PARTITION BY " + first + ")",
                                second,
                                text)
                        + from.sql;
            case 3 ->
                columns.formatted(first, second, column(scope.own), first, text) + from.sql
                        + " ORDER BY 1 NULLS FIRST, 2 DESC NULLS LAST, 3 NULLS LAST, 5 NULLS LAST LIMIT "
                        + dice.between(1, 4);
            case 4 ->
                "(" + columns.formatted(first, second, "1", "2", text) + from.sql + ") " + setOperation() + " ("
                        + derived(outer, depth - 1) + ")";
            default -> columns.formatted(first, number(scope), number(scope), second, text) + from.sql;
        };
    }

    private String setOperation() {
        return dice.pick(List.of("UNION", "UNION ALL", "INTERSECT", "EXCEPT", "EXCEPT ALL"));
    }

    private String column(List<String> tables) {
        return dice.pick(tables) + "." + dice.pick(NUMBERS);
    }

    /** Of the query's own columns, since an aggregate of outer ones alone would belong to the outer query. */
    private String aggregate(Scope scope) {
        String column = column(scope.own);
        return dice.pick(List.of("count(*)", "count(%s)", "count(DISTINCT %s)", "sum(%s)", "min(%s)", "max(%s)"))
                .formatted(dice.oneIn(5) ? column + " + " + column(scope.all()) : column);
    }

    private String number(Scope scope) {
        return switch (dice.below(12)) {
            case 0 -> String.valueOf(dice.below(VALUES));
            case 1 -> "(" + column(scope.all()) + dice.pick(List.of(" + ", " - ")) + number(scope) + ")";
            case 2 -> "coalesce(" + column(scope.all()) + ", " + dice.below(VALUES) + ")";
            case 3 ->
                "CASE WHEN " + condition(scope) + " THEN " + column(scope.all()) + " ELSE " + number(scope) + " END";
            case 4, 5 -> mayNest(scope.depth) ? scalar(scope) : column(scope.all());
            default -> column(scope.own);
        };
    }

    private String scalar(Scope scope) {
        if (!scope.own.isEmpty() && dice.oneIn(6)) {
            List<String> own = new ArrayList<>();
            String table = "t" + dice.below(TABLES) + " " + alias(own);
            return "(SELECT " + number(new Scope(own, scope.all(), scope.depth - 1)) + " FROM " + table + " WHERE "
                    + own.get(0) + ".k = " + column(scope.all()) + ")";
        }
        From from = from(scope.all(), scope.depth - 1);
        return switch (dice.below(6)) {
            case 0 ->
                "(SELECT " + column(from.scope.own) + from.sql + " ORDER BY 1" + dice.pick(List.of("", " DESC"))
                        + dice.pick(List.of(" NULLS FIRST", " NULLS LAST")) + " LIMIT 1"
                        + dice.pick(List.of("", " OFFSET 1")) + ")";
            case 1 ->
                "(SELECT " + aggregate(from.scope) + from.sql + " HAVING count(*) " + dice.pick(COMPARISONS) + " "
                        + dice.below(3) + ")";
            case 2 -> "(SELECT coalesce(" + aggregate(from.scope) + ", 7) + count(*)" + from.sql + ")";
            default -> "(SELECT " + aggregate(from.scope) + from.sql + ")";
        };
    }

    /** A sub-query that reads no more of the enclosing query than the keys of a group. */
    private String scalarOf(List<String> keys) {
        List<String> own = new ArrayList<>();
        String table = "t" + dice.below(TABLES) + " " + alias(own);
        String where = Stream.generate(() -> column(own) + " " + dice.pick(COMPARISONS) + " " + dice.pick(keys))
                .limit(dice.between(1, 2))
                .collect(Collectors.joining(" AND "));
        return "(SELECT " + aggregate(new Scope(own, List.of(), 0)) + " FROM " + table + " WHERE " + where + ")";
    }

    private String condition(Scope scope) {
        return switch (dice.below(13)) {
            case 12 ->
                "(CASE WHEN %1$s <> 0 THEN mod(%2$s, %1$s) END = %3$s)"
                        .formatted(column(scope.own), column(scope.all()), column(scope.all()));
            case 0 -> "(" + condition(scope) + " AND " + condition(scope) + ")";
            case 1, 2 -> "(" + condition(scope) + " OR " + condition(scope) + ")";
            case 3 -> "(NOT " + condition(scope) + ")";
            case 4 ->
                "(" + number(scope)
                        + dice.pick(List.of(" IS NULL)", " IS NOT NULL)", " IN (1, 3))", " BETWEEN 1 AND 3)"));
            case 5 ->
                "(" + column(scope.own) + dice.pick(List.of(" IS NOT DISTINCT FROM ", " IS DISTINCT FROM "))
                        + column(scope.all()) + ")";
            case 6 ->
                "(" + dice.pick(scope.own) + ".s " + dice.pick(COMPARISONS) + " "
                        + (dice.oneIn(2) ? "'v2'" : dice.pick(scope.all()) + ".s") + ")";
            case 7, 8 -> subqueryCondition(scope);
            default -> "(" + column(scope.all()) + " " + dice.pick(COMPARISONS) + " " + number(scope) + ")";
        };
    }

    private String subqueryCondition(Scope scope) {
        if (!mayNest(scope.depth)) {
            return condition(scope);
        }
        String not = dice.oneIn(2) ? "NOT " : "";
        String value = number(dice.oneIn(5) ? scope : scope.withoutSubqueries());
        return switch (dice.below(7)) {
            case 0, 1 -> "(" + not + "EXISTS " + values(scope) + ")";
            case 2, 3 -> "(" + value + " " + not + "IN " + values(scope) + ")";
            case 4 ->
                "(" + value + " " + dice.pick(COMPARISONS) + dice.pick(List.of(" ANY ", " ALL ")) + values(scope) + ")";
            case 5 ->
                "((" + value + " IN " + values(scope) + ") IS " + not + dice.pick(List.of("TRUE)", "FALSE)", "NULL)"));
            default -> "(" + value + " " + dice.pick(COMPARISONS) + " " + scalar(scope) + ")";
        };
    }

    /** A sub-query of one column. */
    private String values(Scope scope) {
        From from = from(scope.all(), scope.depth - 1);
        String column = column(from.scope.own);
        return switch (dice.below(9)) {
            case 0 -> "(SELECT " + aggregate(from.scope) + from.sql + ")";
            case 1 -> "(SELECT " + aggregate(from.scope) + from.sql + " GROUP BY " + column + ")";
            case 2 ->
                "(SELECT " + column + from.sql + " GROUP BY " + column + " HAVING " + aggregate(from.scope) + " > "
                        + dice.below(VALUES) + ")";
            case 3 -> "(SELECT " + column + from.sql + " ORDER BY 1 NULLS LAST LIMIT " + dice.between(1, 3) + ")";
            case 4 -> "((SELECT " + column + from.sql + ") " + setOperation() + " " + values(scope) + ")";
            case 5 -> "(SELECT " + dice.pick(List.of("", "DISTINCT ")) + number(from.scope) + from.sql + ")";
            default -> "(SELECT " + column + from.sql + ")";
        };
    }
}
