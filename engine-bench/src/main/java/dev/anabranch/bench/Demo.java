package dev.anabranch.bench;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.skew.ForcedShapes;
import dev.anabranch.bench.skew.SkewData;
import dev.anabranch.bench.tpch.TpchData;
import dev.anabranch.bench.tpch.TpchQueries;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Row;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A short tour: three TPC-H queries with their profiles, then a plan that deadlocks and spills its way out. */
final class Demo {
    private static final double TPCH_SCALE = 0.1;
    private static final int WIDEST_CELL = 24;

    private final Options options;
    private final PrintStream out;
    private int queries;

    private long spilledPages;

    Demo(Options options, PrintStream out) {
        this.options = options;
        this.out = out;
    }

    /** Returns whether everything was released. */
    boolean run() {
        double scale = options.scale(TPCH_SCALE);
        try (Engine engine = options.newEngine()) {
            for (Workload query :
                    options.select(TpchQueries.all(new TpchData(scale), options.seed()), List.of("q1", "q3", "q6"))) {
                show(
                        "TPC-H " + query.name().toUpperCase(Locale.ROOT) + " at scale " + scale,
                        query,
                        engine,
                        engine.options());
            }
            Workload export = ForcedShapes.orderedExport(
                    new SkewData(Math.min(1, scale / TPCH_SCALE), options.seed()), ForcedShapes.JOIN_LANES);
            QueryProfile profile = show(
                    "ordered-export, forced into a shape whose merges deadlock",
                    export,
                    engine,
                    ForcedShapes.withoutAllowance(engine.options()));
            for (NodeProfile node : profile.nodes()) {
                if (node.counters().containsKey("deadlocks") && node.id() > 0) {
                    out.printf(
                            Locale.ROOT,
                            "%s (%s) spilled %,d pages to break %,d deadlocks%n",
                            node.label(),
                            node.details(),
                            node.spilledPages(),
                            node.counter("deadlocks"));
                }
            }
            boolean released = new Checks().report(engine, out);
            out.println("\nqueries=" + queries + " spilled_pages=" + spilledPages);
            return released;
        }
    }

    private QueryProfile show(String title, Workload workload, Engine engine, QueryOptions queryOptions) {
        try (Query query = engine.start(workload.plan(), queryOptions)) {
            List<Row> rows = query.toList();
            QueryProfile profile = query.profile();
            out.println("== " + title + "\n");
            printTable(query.schema(), rows);
            out.println("\n" + profile);
            queries++;
            spilledPages += profile.spilledPages();
            return profile;
        }
    }

    private void printTable(Schema schema, List<Row> rows) {
        List<List<String>> lines = new ArrayList<>(List.of(schema.names()));
        rows.forEach(row -> lines.add(IntStream.range(0, schema.size())
                .mapToObj(i -> cell(row.get(i)))
                .toList()));
        int[] widths = new int[schema.size()];
        Arrays.setAll(
                widths,
                i -> lines.stream().mapToInt(line -> line.get(i).length()).max().orElseThrow());
        for (List<String> line : lines) {
            out.println(IntStream.range(0, widths.length)
                    .mapToObj(i -> " ".repeat(widths[i] - line.get(i).length()) + line.get(i))
                    .collect(Collectors.joining("  ")));
        }
    }

    private static String cell(@Nullable Object value) {
        String text = JavaValues.format(value);
        return text.length() > WIDEST_CELL ? text.substring(0, WIDEST_CELL - 3) + "..." : text;
    }
}
