package dev.anabranch.bench;

import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.Answers;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.bench.skew.ForcedShapes;
import dev.anabranch.bench.skew.SkewData;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.vector.Row;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class OrderedExportTest {
    private static final int ORDERS = 12_000;
    private static final SkewData DATA = new SkewData(0.04, 3);

    @Test
    void agreesWithDuckDbInEverySetting() throws SQLException {
        List<List<Object>> expected;
        try (DuckDb duckDb = new DuckDb(1)) {
            expected = duckDb.answer(ForcedShapes.orderedExport(DATA, 1));
        }
        AtomicLong spilledPages = new AtomicLong();

        EverySetting.run((engine, options, lanes, setting) -> {
            for (int joinLanes : new int[] {lanes, ForcedShapes.JOIN_LANES}) {
                Workload export = ForcedShapes.orderedExport(DATA, joinLanes);
                try (Query query = engine.start(export.plan(), ForcedShapes.withoutAllowance(options))) {
                    assertThat(Answers.difference(export, query.toList(), expected))
                            .as(setting)
                            .isEmpty();
                    spilledPages.addAndGet(query.profile().spilledPages());
                }
            }
        });
        assertThat(spilledPages).as("the shape deadlocks").hasPositiveValue();
    }

    @Test
    void givesEveryOrderOnceBesideItsCustomerAndInOrderInEverySetting() {
        Map<Object, Row> orders = byColumn(DATA.orders(), "oid");
        Map<Object, Row> customers = byColumn(DATA.customers(), "cid");
        Plan orderScan = inSmallSplits(DATA.orders(), orders.values(), 350);
        Plan customerScan =
                inSmallSplits(DATA.customers(), customers.values(), 1).rename("notes", "customer_notes");

        EverySetting.run((engine, options, lanes, setting) -> {
            Plan plan = ForcedShapes.numberedJoin(orderScan, customerScan, lanes);
            try (Query query = engine.start(plan, ForcedShapes.withoutAllowance(options))) {
                BitSet seen = new BitSet();
                int n = 0;
                for (Row row : query.rows()) {
                    Row order = orders.get(row.get("oid"));
                    // The orders are generated in the order of their customers.
                    Object cid = orders.get((long) n++).get("cid");
                    List<Object> expected = List.of(
                            cid,
                            order.get("oid"),
                            order.get("notes"),
                            customers.get(cid).get("notes"),
                            (long) n);
                    if (!row.values().equals(expected) || !order.get("cid").equals(cid)) {
                        throw new AssertionError(setting + ": " + row + " instead of " + expected);
                    }
                    seen.set((int) row.getLong("oid"));
                }
                assertThat(n).as(setting).isEqualTo(ORDERS).isEqualTo(seen.cardinality());
            }
        });
    }

    private static Map<Object, Row> byColumn(MemoryTable table, String column) {
        Map<Object, Row> rows = new TreeMap<>(Comparator.comparing(key -> (Long) key));
        try (Engine engine = Engine.builder().workers(0).build();
                Query query = engine.start(Plan.scan(table))) {
            query.rows().forEach(row -> rows.put(row.get(column), row));
        }
        return rows;
    }

    private static Plan inSmallSplits(MemoryTable table, Collection<Row> rows, int splitRows) {
        MemoryTable.Builder copy = MemoryTable.builder(table.name(), table.schema())
                .sortedBy(asc("cid"))
                .splitRows(splitRows);
        rows.forEach(row -> copy.addRow(row.values().toArray()));
        return Plan.scan(copy.build());
    }
}
