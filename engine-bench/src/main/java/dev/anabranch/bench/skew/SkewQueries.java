package dev.anabranch.bench.skew;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFunctions;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.SortKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The skew suite. The engine places its own exchanges. */
public final class SkewQueries {
    private final SkewData data;

    private SkewQueries(SkewData data) {
        this.data = data;
    }

    /** The queries by name. Each generates its tables when it is asked for. */
    public static Map<String, Supplier<Workload>> all(SkewData data) {
        SkewQueries suite = new SkewQueries(data);
        Map<String, Supplier<Workload>> queries = new LinkedHashMap<>();
        BiConsumer<String, Function<String, Workload>> add =
                (name, query) -> queries.put(name, () -> query.apply(name));
        add.accept("ordered-export", name -> ForcedShapes.orderedExport(data, SkewQueries::numberedJoin));
        add.accept("hot-key-merge", name -> ForcedShapes.hotKeyMerge(data, SkewQueries::numberedJoin));
        add.accept("few-outer-rows", suite::fewOuterRows);
        add.accept("top100-seek", suite::top100Seek);
        add.accept("skewed-sort", name -> sorted(name, data.sales(), "amount", "promo", "amount"));
        add.accept("random-sort", name -> sorted(name, data.sales(), "amount", "rnd"));
        add.accept("text-sort", name -> sorted(name, data.visits(), "url", "url"));
        add.accept("skewed-window", suite::skewedWindow);
        add.accept("zipf-join", suite::zipfJoin);
        add.accept("null-key-join", suite::nullKeyJoin);
        add.accept("zipf-group", name -> suite.sumsBy(name, "zipf"));
        add.accept("many-groups", name -> suite.sumsBy(name, "hi"));
        add.accept("text-group", suite::textGroup);
        return queries;
    }

    private static Plan numberedJoin(Plan left, Plan right) {
        return left.join(right, on("cid", "cid")).numberRows("n", asc("cid"));
    }

    private static Workload oneRow(String name, Plan plan, String sql, MemoryTable... tables) {
        return new Workload(name, plan, sql, List.of(tables), List.of(), false);
    }

    private Workload fewOuterRows(String name) {
        Plan rare = Plan.scan(data.postTypes())
                .filter(col("name").eq(SkewData.RARE_POST_TYPE))
                .select("id");
        Plan posts = rare.join(Plan.scan(data.posts()), on(col("type").eq(col("id"))));
        Plan plan = Plan.scan(data.users())
                .join(posts.select("editor"), on("name", "editor"))
                .aggregate(count());
        String sql =
                "SELECT count(*) FROM post_types t JOIN posts p ON p.type = t.id JOIN users u ON u.name = p.editor WHERE t.name = '"
                        + SkewData.RARE_POST_TYPE + "'";
        return oneRow(name, plan, sql, data.postTypes(), data.posts(), data.users());
    }

    private Workload top100Seek(String name) {
        Plan first = Plan.scan(data.sales()).orderBy(asc("rnd")).limit(100);
        Plan plan = first.join(new SortedIndex(data.dim()), on("zipf", "k")).aggregate(count(), sum("v"));
        return oneRow(
                name,
                plan,
                "SELECT count(*), sum(v) FROM (FROM sales ORDER BY rnd LIMIT 100) JOIN dim ON k = zipf",
                data.sales(),
                data.dim());
    }

    /** Both sides must sort in order to leave out the first row; the aggregate spares the reading of the others. */
    private static Workload sorted(String name, MemoryTable table, String carried, String... keys) {
        boolean isText = table.schema().column(carried).type().isBytes();
        Plan plan = Plan.scan(table)
                .numberRows("n", Stream.of(keys).map(SortKey::asc).toArray(SortKey[]::new))
                .filter(col("n").gt(1))
                .aggregate(count(), isText ? max(carried) : sum(carried));
        String sql = "SELECT count(*), " + (isText ? "max(" : "sum(") + carried + ") FROM (FROM " + table.name()
                + " ORDER BY " + String.join(", ", keys) + " OFFSET 1)";
        return oneRow(name, plan, sql, table);
    }

    private Workload skewedWindow(String name) {
        Plan plan = Plan.scan(data.sales())
                .window(
                        Window.partitionBy("promo").orderBy(asc("amount")),
                        WindowFunctions.rank().as("place"))
                .aggregate(sum("place"));
        return oneRow(
                name,
                plan,
                "SELECT sum(place) FROM (SELECT rank() OVER (PARTITION BY promo ORDER BY amount) AS place FROM sales)",
                data.sales());
    }

    private Workload zipfJoin(String name) {
        Plan plan = Plan.scan(data.sales())
                .join(Plan.scan(data.dim()), on("zipf", "k"))
                .aggregate(sum("v"));
        return oneRow(name, plan, "SELECT sum(v) FROM sales JOIN dim ON zipf = k", data.sales(), data.dim());
    }

    private Workload nullKeyJoin(String name) {
        Plan plan = Plan.scan(data.visits())
                .leftJoin(Plan.scan(data.dim()), on("k", "k"))
                .aggregate(count(), sum("v"));
        return oneRow(
                name, plan, "SELECT count(*), sum(v) FROM visits LEFT JOIN dim USING (k)", data.visits(), data.dim());
    }

    private Workload sumsBy(String name, String key) {
        Plan plan = Plan.scan(data.sales())
                .groupBy(key)
                .aggregate(sum("amount").as("total"))
                .aggregate(count(), max("total"));
        return oneRow(
                name,
                plan,
                "SELECT count(*), max(total) FROM (SELECT sum(amount) AS total FROM sales GROUP BY " + key + ")",
                data.sales());
    }

    private Workload textGroup(String name) {
        Plan plan = Plan.scan(data.visits())
                .groupBy("url")
                .aggregate(count().as("n"))
                .orderBy(desc("n"), asc("url"))
                .limit(10);
        String sql = "SELECT url, count(*) AS n FROM visits GROUP BY url ORDER BY n DESC, url LIMIT 10";
        return new Workload(name, plan, sql, List.of(data.visits()), List.of("n", "url"), true);
    }
}
