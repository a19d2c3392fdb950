package dev.anabranch.bench.exchange;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.exchange.Arrival;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.exchange.Routing;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Rows and bytes a second through every shape, routing and order, and under other settings. */
final class Throughput {
    private static final int[] LANES = {2, 8, 64};
    private static final int ROUNDS = 5;

    private final Engine engine;
    private final PrintStream out;
    private final List<ArrayRows> tables;
    private final Checks checks;

    Throughput(Engine engine, PrintStream out, double scale, Checks checks) {
        this.engine = engine;
        this.out = out;
        this.checks = checks;
        tables = List.of(ArrayRows.narrow((int) (2_000_000 * scale) + 1), ArrayRows.wide((int) (100_000 * scale) + 1));
    }

    void printMatrix() throws Exception {
        Timing.warmUp(() -> {
            for (ArrayRows table : tables) {
                for (Arrival arrival : Arrival.values()) {
                    move(
                                    table,
                                    engine.options().withForcedLanes(2),
                                    Routings.arriving(Exchange.hash(2, ArrayRows.KEY), arrival))
                            .run();
                }
            }
        });
        for (ArrayRows table : tables) {
            out.printf(
                    Locale.ROOT,
                    "%n%d-byte rows delivered: million rows a second (GB a second)%n%-42s",
                    table.rowBytes(),
                    "");
            Arrays.stream(LANES).forEach(lanes -> out.printf(Locale.ROOT, "%18s", lanes + " lanes"));
            out.println();
            for (Arrival arrival : Arrival.values()) {
                printLine(table, "gather", "", arrival);
            }
            for (String routing : Routings.NAMES) {
                // With one producer all orders are the same, but for numbering what is dealt out.
                printLine(table, "distribute", routing, Arrival.ANY);
                printLine(
                        table,
                        "distribute",
                        routing,
                        routing.equals("sampled-range") ? Arrival.MERGED : Arrival.SOURCE_ORDER);
                for (Arrival arrival : Arrival.values()) {
                    if (!routing.equals("sampled-range") || arrival != Arrival.SOURCE_ORDER) {
                        printLine(table, "repartition", routing, arrival);
                    }
                }
            }
        }
    }

    private void printLine(ArrayRows table, String shape, String routing, Arrival arrival) throws Exception {
        out.printf(
                Locale.ROOT,
                "%-12s%-15s%-15s",
                shape,
                routing,
                arrival.name().toLowerCase(Locale.ROOT).replace('_', ' '));
        for (int lanes : LANES) {
            boolean broadcasts = routing.equals("broadcast");
            ArrayRows rows = broadcasts ? table.firstRows(table.rows().rowCount() / lanes + 1) : table;
            Exchange exchange = shape.equals("gather")
                    ? Exchange.gather()
                    : Routings.of(routing, lanes, rows.rows().rowCount());
            QueryOptions options = engine.options().withForcedLanes(shape.equals("distribute") ? 1 : lanes);
            double millis =
                    Timing.mediansWithoutWarmUp(ROUNDS, move(rows, options, Routings.arriving(exchange, arrival)))[0];
            double millionRows = (double) rows.rows().rowCount() * (broadcasts ? lanes : 1) / millis / 1e3;
            out.printf(Locale.ROOT, "%11.1f (%4.1f)", millionRows, millionRows * rows.rowBytes() / 1e3);
        }
        out.println();
    }

    void printSettings() throws Exception {
        out.printf("%nA hash repartition of 4 lanes under other settings: time over that with the defaults%n");
        QueryOptions defaults = engine.options().withForcedLanes(4);
        for (ArrayRows table : tables) {
            printSetting(
                    table,
                    defaults,
                    "page KiB",
                    List.of(1, 8, 16, 32, 64, 256),
                    kib -> defaults.withPageBytes(kib << 10));
            printSetting(table, defaults, "depth", List.of(1, 2, 4, 8, 16), defaults::withChannelDepth);
        }
    }

    private void printSetting(
            ArrayRows table,
            QueryOptions defaults,
            String name,
            List<Integer> values,
            Function<Integer, QueryOptions> with)
            throws Exception {
        Exchange exchange = Exchange.hash(4, ArrayRows.KEY);
        Timing.Contestant[] contestants = Stream.concat(
                        Stream.of(defaults), values.stream().map(with))
                .map(options -> move(table, options, exchange))
                .toArray(Timing.Contestant[]::new);
        double[] millis = Timing.mediansWithoutWarmUp(5 * ROUNDS, contestants);
        out.printf(Locale.ROOT, "%3d-byte rows, %-9s", table.rowBytes(), name);
        for (int i = 0; i < values.size(); i++) {
            out.printf(Locale.ROOT, "%6d: %.2f", values.get(i), millis[i + 1] / millis[0]);
        }
        out.println();
    }

    private Timing.Contestant move(ArrayRows table, QueryOptions options, Exchange exchange) {
        long expected = table.keySum() * (exchange.routing() == Routing.Blind.BROADCAST ? exchange.lanes() : 1);
        return () -> checks.expect(
                exchange, expected, Consume.run(engine, options, Plan.scan(table), exchange, (batch, lane) -> {}));
    }
}
