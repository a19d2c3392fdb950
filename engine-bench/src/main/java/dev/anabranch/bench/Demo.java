package dev.anabranch.bench;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.skew.BadPlan;
import dev.anabranch.bench.skew.ForcedShapes;
import dev.anabranch.bench.skew.SkewData;
import dev.anabranch.bench.tpch.TpchData;
import dev.anabranch.bench.tpch.TpchQueries;
import dev.anabranch.profile.HtmlReport;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Row;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A short tour: three TPC-H queries with their profiles, then three bad plans, each followed by the engine's own. */
final class Demo {
    private static final double TPCH_SCALE = 0.1;
    private static final int WIDEST_CELL = 24;

    /** A query runs for about this long before the run that is shown, so that its times are not the JVM's compiler's. */
    private static final Duration WARM_UP = Duration.ofMillis(500);

    private static final int MOST_WARM_UPS = 5;

    private final Options options;
    private final PrintStream out;
    private final Checks checks = new Checks();
    private final List<QueryProfile> profiles = new ArrayList<>();

    Demo(Options options, PrintStream out) {
        this.options = options;
        this.out = out;
    }

    /** Returns whether both plans of each query agreed and everything was released. */
    boolean run() throws IOException {
        double scale = options.scale(TPCH_SCALE);
        Optional<Path> page = options.htmlFile();
        try (Engine engine = options.newEngine()) {
            QueryOptions recorded = engine.options().withTimeline(page.isPresent());
            for (Workload query :
                    options.select(TpchQueries.all(new TpchData(scale), options.seed()), List.of("q1", "q3", "q6"))) {
                show(
                        "TPC-H " + query.name().toUpperCase(Locale.ROOT) + " at scale " + scale,
                        query.plan(),
                        engine,
                        recorded);
            }
            for (BadPlan bad : BadPlan.all(new SkewData(Math.min(1, scale / TPCH_SCALE), options.seed()))) {
                String name = bad.query().name();
                List<Row> forced =
                        show(name + " " + bad.fault(), bad.plan(), engine, ForcedShapes.withoutAllowance(recorded));
                checks.expect(
                        name, show(name + " as the engine plans it", bad.query().plan(), engine, recorded), forced);
            }
            if (page.isPresent()) {
                Files.writeString(page.get(), HtmlReport.of(profiles));
                out.println("wrote " + page.get());
            }
            boolean isClean = checks.report(engine, out);
            out.println("queries=" + profiles.size() + " spilled_pages="
                    + profiles.stream().mapToLong(QueryProfile::spilledPages).sum());
            return isClean;
        }
    }

    private List<Row> show(String title, Plan plan, Engine engine, QueryOptions queryOptions) {
        Duration spent = Duration.ZERO;
        for (int i = 0; i < MOST_WARM_UPS && spent.compareTo(WARM_UP) < 0; i++) {
            try (Query query = engine.start(plan, queryOptions)) {
                query.toList();
                spent = spent.plus(query.summary().elapsed());
            }
        }
        try (Query query = engine.start(plan, queryOptions.withLabel(title))) {
            List<Row> rows = query.toList();
            QueryProfile profile = query.profile();
            out.println("== " + title + "\n");
            printTable(query.schema(), rows);
            out.println("\n" + profile);
            profiles.add(profile);
            return rows;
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
