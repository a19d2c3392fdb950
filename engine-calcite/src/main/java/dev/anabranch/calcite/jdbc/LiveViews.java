package dev.anabranch.calcite.jdbc;

import dev.anabranch.monitor.Monitor;
import dev.anabranch.monitor.PlanSummary;
import dev.anabranch.monitor.WaitingLane;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.QuerySummary;
import dev.anabranch.profile.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The schema {@value #NAME}, whose tables show what the connection's engine is doing as they are read. Plans and
 * profiles hold names and literals, so those of other connections are NULL unless they were asked for.
 */
final class LiveViews extends AbstractSchema {
    static final String NAME = "ANABRANCH";

    private final Map<String, Table> tables;

    LiveViews(Session session, boolean showsAllPlans) {
        Supplier<Monitor> monitor = () -> session.engine().monitor();
        LongPredicate isShown =
                plan -> showsAllPlans || session.queries().stream().anyMatch(own -> own.planId() == plan);
        tables = Map.of(
                "QUERIES", queries(monitor, isShown),
                "WAITING_LANES", waitingLanes(monitor),
                "WAITS", waits(monitor),
                "PLANS", plans(monitor, isShown));
    }

    @Override
    protected Map<String, Table> getTableMap() {
        return tables;
    }

    private static Table queries(Supplier<Monitor> monitor, LongPredicate isShown) {
        return new View<QuerySummary>(() -> {
                    // One that ends between the two calls is in both.
                    Map<Long, QuerySummary> all = new LinkedHashMap<>();
                    monitor.get().runningQueries().forEach(query -> all.put(query.id(), query));
                    monitor.get().recentQueries().forEach(query -> all.put(query.id(), query));
                    return all.values();
                })
                .whole("QUERY_ID", QuerySummary::id)
                .whole("PLAN_ID", QuerySummary::planId)
                .text("LABEL", QuerySummary::label)
                .text("STATE", QuerySummary::state)
                .text("FAILURE", query -> query.failure().orElse(null))
                .column(
                        "STARTED_UTC",
                        SqlTypeName.TIMESTAMP,
                        query -> query.started().toEpochMilli())
                .millis("ELAPSED_MS", QuerySummary::elapsed)
                .column(
                        "PROGRESS",
                        SqlTypeName.DOUBLE,
                        query -> query.progress().stream().boxed().findAny().orElse(null))
                .whole("ROW_COUNT", QuerySummary::rows)
                .whole("LANES", QuerySummary::lanes)
                .millis("BUSY_MS", QuerySummary::busy)
                .whole("CPU_WAITS", QuerySummary::cpuWaits)
                .millis("CPU_WAIT_MS", QuerySummary::cpuWaitTime)
                .whole("PEAK_MEMORY_BYTES", QuerySummary::peakMemoryBytes)
                .whole("SPILLED_PAGES", QuerySummary::spilledPages)
                .whole("WORKTABLE_PAGES", QuerySummary::worktablePages)
                .text(
                        "PROFILE",
                        query -> monitor.get()
                                .profileOf(query.id())
                                .filter(any -> isShown.test(query.planId()))
                                .orElse(null));
    }

    private static Table waitingLanes(Supplier<Monitor> monitor) {
        return new View<WaitingLane>(() -> monitor.get().waitingLanes())
                .whole("QUERY_ID", WaitingLane::queryId)
                .text("LABEL", WaitingLane::label)
                .text("LANE", WaitingLane::lane)
                .whole("NODE_ID", WaitingLane::nodeId)
                .text("NODE", WaitingLane::nodeName)
                .text("REASON", lane -> lane.reason().name())
                .millis("WAIT_MS", WaitingLane::duration)
                .text("AWAITED", WaitingLane::awaited)
                .column("IS_MERGING", SqlTypeName.BOOLEAN, WaitingLane::isMerging)
                .column("IS_SPILLING", SqlTypeName.BOOLEAN, WaitingLane::isSpilling);
    }

    private static Table waits(Supplier<Monitor> monitor) {
        record Total(WaitReason reason, Waits all) {}
        return new View<Total>(() -> {
                    Waits all = monitor.get().totalWaits();
                    return all.reasons().stream()
                            .map(reason -> new Total(reason, all))
                            .toList();
                })
                .text("REASON", total -> total.reason().name())
                .whole("WAITS", total -> total.all().count(total.reason()))
                .millis("WAIT_MS", total -> total.all().time(total.reason()));
    }

    private static Table plans(Supplier<Monitor> monitor, LongPredicate isShown) {
        return new View<PlanSummary>(() -> monitor.get().plans())
                .whole("PLAN_ID", PlanSummary::id)
                .text("EXPLANATION", plan -> isShown.test(plan.id()) ? plan.explanation() : null)
                .whole("RUNS", PlanSummary::runs)
                .whole("LAST_QUERY_ID", plan -> plan.last().id())
                .millis("LAST_ELAPSED_MS", plan -> plan.last().elapsed());
    }

    /** A row for each item of a snapshot. */
    private static final class View<T> extends AbstractTable implements ScannableTable {
        private record Field<T>(String name, SqlTypeName type, Function<T, @Nullable Object> value) {}

        private final Supplier<Collection<T>> snapshot;
        private final List<Field<T>> fields = new ArrayList<>();

        View(Supplier<Collection<T>> snapshot) {
            this.snapshot = snapshot;
        }

        View<T> column(String name, SqlTypeName type, Function<T, @Nullable Object> value) {
            fields.add(new Field<>(name, type, value));
            return this;
        }

        View<T> whole(String name, ToLongFunction<T> value) {
            return column(name, SqlTypeName.BIGINT, value::applyAsLong);
        }

        View<T> text(String name, Function<T, @Nullable Object> value) {
            return column(name, SqlTypeName.VARCHAR, item -> Objects.toString(value.apply(item), null));
        }

        View<T> millis(String name, Function<T, Duration> value) {
            return column(name, SqlTypeName.DOUBLE, item -> value.apply(item).toNanos() / 1e6);
        }

        @Override
        public TableType getJdbcTableType() {
            return TableType.SYSTEM_TABLE;
        }

        @Override
        public RelDataType getRowType(RelDataTypeFactory types) {
            RelDataTypeFactory.Builder row = types.builder();
            fields.forEach(field -> row.add(field.name(), field.type()).nullable(true));
            return row.build();
        }

        @Override
        public Enumerable<@Nullable Object[]> scan(DataContext context) {
            return Linq4j.asEnumerable(snapshot.get())
                    .select(item -> fields.stream()
                            .map(field -> field.value().apply(item))
                            .toArray());
        }
    }
}
