package dev.anabranch.bench.features;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.avg;
import static dev.anabranch.function.Aggregates.boolAnd;
import static dev.anabranch.function.Aggregates.boolOr;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.min;
import static dev.anabranch.function.Aggregates.stddevPop;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.function.Aggregates.varSamp;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.function.Aggregate;
import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFrame;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.function.WindowFunctions;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each operator on each kind of key. A cheap aggregate on top spares the reading of rows. */
final class OperatorFeatures {
    private final FeatureList list;

    private OperatorFeatures(FeatureList list) {
        this.list = list;
    }

    static void addTo(FeatureList list) {
        OperatorFeatures features = new OperatorFeatures(list);
        features.totals();
        features.groups();
        features.joins();
        features.sorts();
        features.windows();
        features.sets();
        features.wideRows();
    }

    private void total(String name, String sql, Aggregate... aggregates) {
        list.add(name, facts -> facts.aggregate(aggregates), "SELECT " + sql + " FROM facts");
    }

    private void totals() {
        total(
                "sum-nulls",
                "sum(maybe), count(maybe)",
                sum("maybe").as("a"),
                count("maybe").as("b"));
        total("sum-doubles", "sum(x), avg(x)", sum("x").as("a"), avg("x").as("b"));
        total(
                "sum-wide",
                "sum(huge), max(huge)",
                sum("huge").as("a"),
                max("huge").as("b"));
        total(
                "min-max-text",
                "min(url), max(word)",
                min("url").as("a"),
                max("word").as("b"));
        total(
                "variance",
                "var_samp(x), stddev_pop(n)",
                varSamp("x").as("a"),
                stddevPop("n").as("b"));
        total(
                "bool-or",
                "bool_and(flag), bool_or(flag)",
                boolAnd("flag").as("a"),
                boolOr("flag").as("b"));
        total("sum-filter", "sum(n) FILTER (flag)", sum("n").filter(col("flag")));
        total("count-distinct", "count(DISTINCT n)", count("n").distinct());
        total("count-distinct-text", "count(DISTINCT url)", count("url").distinct());
    }

    private void group(String name, Aggregate aggregate, String sql, String... keys) {
        list.add(
                name,
                facts -> facts.groupBy(keys).aggregate(aggregate.as("a")).aggregate(count(), max("a")),
                "SELECT count(*), max(a) FROM (SELECT " + sql + " AS a FROM facts GROUP BY " + String.join(", ", keys)
                        + ")");
    }

    private void groups() {
        group("group-few", sum("price"), "sum(price)", "few");
        group("group-sparse", avg("x"), "avg(x)", "k");
        group("group-nulls", sum("n"), "sum(n)", "maybe");
        group("group-sorted", sum("n"), "sum(n)", "run");
        group("group-doubles", count(), "count(*)", "x");
        group("group-wide", count(), "count(*)", "huge");
        group("group-long-text", sum("n"), "sum(n)", "url");
        group("group-foreign", sum("n"), "sum(n)", "word");
        group("group-many-keys", sum("n"), "sum(n)", "few", "flag", "k", "name");
        group("group-max-text", max("digits"), "max(digits)", "k");
        group("group-distinct", count("k").distinct(), "count(DISTINCT k)", "few");
        list.add(
                "rollup",
                facts -> facts.rollup("few", "flag", "born")
                        .aggregate(sum("n").as("a"))
                        .aggregate(count(), max("a")),
                "SELECT count(*), max(a) FROM (SELECT sum(n) AS a FROM facts GROUP BY ROLLUP (few, flag, born))");
    }

    private Plan keys() {
        return list.scan(list.data.keys());
    }

    private Plan parts() {
        return list.scan(list.data.parts());
    }

    private void join(String name, UnaryOperator<Plan> join, String summed, String from) {
        list.add(
                name,
                facts -> join.apply(facts).aggregate(count(), sum(summed)),
                "SELECT count(*), sum(" + summed + ") FROM facts " + from);
    }

    private void joins() {
        JoinKeys byKey = on("k", "dk");
        join("join", facts -> facts.join(keys(), byKey), "v", "JOIN keys ON k = dk");
        join("join-long-text", facts -> facts.join(keys(), on("url", "durl")), "v", "JOIN keys ON url = durl");
        join("join-foreign", facts -> facts.join(keys(), on("word", "dword")), "v", "JOIN keys ON word = dword");
        join(
                "join-many-keys",
                facts -> facts.join(keys(), byKey.and("few", "dfew").and("name", "dname")),
                "v",
                "JOIN keys ON k = dk AND few = dfew AND name = dname");
        join(
                "join-residual",
                facts -> facts.join(keys(), byKey.where(col("few").lt(col("dfew")))),
                "v",
                "JOIN keys ON k = dk AND few < dfew");
        join(
                "join-null-safe",
                facts -> facts.join(keys(), JoinKeys.onNullSafe("maybe", "dk")),
                "v",
                "JOIN keys ON maybe IS NOT DISTINCT FROM dk");
        join("join-many-to-many", facts -> facts.join(parts(), on("k", "pk")), "w", "JOIN parts ON k = pk");
        join("merge-join", facts -> facts.mergeJoin(parts(), on("run", "prun")), "w", "JOIN parts ON run = prun");
        join("left-join", facts -> facts.leftJoin(keys(), on("maybe", "dk")), "v", "LEFT JOIN keys ON maybe = dk");
        join("right-join", facts -> facts.rightJoin(keys(), byKey), "v", "RIGHT JOIN keys ON k = dk");
        join("full-join", facts -> facts.fullJoin(keys(), byKey), "v", "FULL JOIN keys ON k = dk");
        join("semi-join", facts -> facts.semiJoin(keys(), byKey), "n", "SEMI JOIN keys ON k = dk");
        join("anti-join", facts -> facts.antiJoin(keys(), byKey), "n", "ANTI JOIN keys ON k = dk");
        join(
                "not-in",
                facts -> facts.notIn(keys(), on("maybe", "dk")),
                "n",
                "WHERE maybe NOT IN (SELECT dk FROM keys)");
        join(
                "mark-join",
                facts -> facts.markJoin(keys(), byKey, "found")
                        .filter(col("found").or(col("flag"))),
                "n",
                "WHERE k IN (SELECT dk FROM keys) OR flag");
        join(
                "loop-join",
                facts -> facts.join(
                        keys().filter(col("dk").lt(20_000_000)),
                        on(col("few").plus(col("dfew")).eq(9))),
                "v",
                "JOIN (FROM keys WHERE dk < 20000000) ON few + dfew = 9");
        join(
                "scalar-sub-query",
                facts -> facts.withScalar(facts.aggregate(avg("x").as("mean"))).filter(col("x").gt(col("mean"))),
                "n",
                "WHERE x > (SELECT avg(x) FROM facts)");
    }

    /** Both sides must sort in order to leave out the first row. */
    private void sort(String name, String... keys) {
        String carried = keys[keys.length - 1];
        list.add(
                name,
                facts -> facts.numberRows(
                                "place", Stream.of(keys).map(SortKey::asc).toArray(SortKey[]::new))
                        .filter(col("place").gt(1))
                        .aggregate(count(), max(carried)),
                "SELECT count(*), max(" + carried + ") FROM (FROM facts ORDER BY " + String.join(", ", keys)
                        + " OFFSET 1)");
    }

    private void sorts() {
        sort("sort-doubles", "x");
        sort("sort-nulls", "maybe");
        sort("sort-wide", "huge");
        sort("sort-foreign", "word");
        sort("sort-many-keys", "few", "born", "name", "n");
        list.add(
                "top-n",
                facts -> facts.orderBy(desc("x")).limit(50).aggregate(sum("n"), max("url")),
                "SELECT sum(n), max(url) FROM (FROM facts ORDER BY x DESC LIMIT 50)");
        list.add(
                "top-n-text",
                facts -> facts.orderBy(asc("word"), asc("id")).limit(50).aggregate(sum("n")),
                "SELECT sum(n) FROM (FROM facts ORDER BY word, id LIMIT 50)");
    }

    private void window(String name, Window window, WindowFunction function, String sql) {
        list.add(
                name,
                facts -> facts.window(window, function.as("w")).aggregate(sum("w")),
                "SELECT sum(w) FROM (SELECT " + sql + " AS w FROM facts)");
    }

    private void windows() {
        Window byKey = Window.partitionBy("k").orderBy(asc("seen"));
        Window whole = Window.allRows().orderBy(asc("seen"));
        WindowFrame sliding = WindowFrame.rows(WindowFrame.preceding(50), WindowFrame.currentRow());
        String over = " OVER (PARTITION BY k ORDER BY seen";
        window("row-number", byKey, WindowFunctions.rowNumber(), "row_number()" + over + ")");
        window("lag", byKey, WindowFunctions.lag("n"), "lag(n)" + over + ")");
        window("running-sum", byKey, WindowFunctions.windowed(sum("n")), "sum(n)" + over + ")");
        window(
                "partition-average",
                Window.partitionBy("name"),
                WindowFunctions.windowed(avg("x")),
                "avg(x) OVER (PARTITION BY name)");
        window(
                "sliding-sum",
                whole,
                WindowFunctions.windowed(sum("price")).within(sliding),
                "sum(price) OVER (ORDER BY seen ROWS 50 PRECEDING)");
        window(
                "sliding-max",
                byKey,
                WindowFunctions.windowed(max("n")).within(sliding),
                "max(n)" + over + " ROWS 50 PRECEDING)");
        window(
                "sliding-range",
                Window.partitionBy("few").orderBy(asc("n")),
                WindowFunctions.windowed(count())
                        .within(WindowFrame.range(WindowFrame.preceding(99), WindowFrame.following(99))),
                "count(*) OVER (PARTITION BY few ORDER BY n RANGE BETWEEN 99 PRECEDING AND 99 FOLLOWING)");
    }

    private void set(String name, BinaryOperator<Plan> operation, String sql) {
        list.add(
                name,
                facts -> operation
                        .apply(facts.select("k"), parts().select(col("pk").as("k")))
                        .aggregate(count(), max("k")),
                "SELECT count(*), max(k) FROM (SELECT k FROM facts " + sql + " SELECT pk FROM parts)");
    }

    private void sets() {
        set("union-all", Plan::unionAll, "UNION ALL");
        set("union", Plan::union, "UNION");
        set("intersect", Plan::intersect, "INTERSECT");
        set("except-all", Plan::exceptAll, "EXCEPT ALL");
    }

    private void wideRows() {
        List<String> columns = IntStream.range(0, FeatureData.WIDE_COLUMNS)
                .mapToObj(i -> "c" + i)
                .toList();
        Aggregate[] sums = columns.stream().map(name -> sum(name).as(name)).toArray(Aggregate[]::new);
        String select = columns.stream()
                .map(name -> "sum(" + name + ")")
                .collect(Collectors.joining(", ", "SELECT ", " FROM "));
        Supplier<Plan> wide = () -> list.scan(list.data.wide());
        list.add(
                "200-columns",
                facts -> wide.get().filter(col("c1").lt(col("c2"))).aggregate(sums),
                select + "wide WHERE c1 < c2");
        list.add(
                "200-columns-sort",
                facts -> wide.get()
                        .numberRows("place", asc("c0"))
                        .filter(col("place").gt(1))
                        .aggregate(sums),
                select + "(FROM wide ORDER BY c0 OFFSET 1)");
        list.add(
                "200-columns-join",
                facts -> wide.get()
                        .select(col("c1").as("other"))
                        .join(wide.get(), on("other", "c0"))
                        .aggregate(sums),
                select + "(SELECT c1 AS other FROM wide) JOIN wide ON other = c0");
    }
}
