package dev.anabranch.bench.features;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.table.MemoryTable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Collects features. A table is generated when the first feature that scans it is asked for. */
final class FeatureList {
    final Map<String, Supplier<Feature>> features = new LinkedHashMap<>();
    final FeatureData data;
    private final Set<MemoryTable> scanned = new LinkedHashSet<>();

    FeatureList(FeatureData data) {
        this.data = data;
    }

    Plan scan(MemoryTable table) {
        return Plan.scan(tracked(table));
    }

    /** Notes that the feature being made needs this table in DuckDB too. */
    MemoryTable tracked(MemoryTable table) {
        scanned.add(table);
        return table;
    }

    /** Adds a plan over the facts, of few rows in any order. */
    void add(String name, UnaryOperator<Plan> overFacts, String sql) {
        add(name, overFacts, sql, null, true);
    }

    void add(String name, UnaryOperator<Plan> overFacts, String sql, Feature.@Nullable WayOut way, boolean hasPeer) {
        features.put(name, () -> {
            scanned.clear();
            Plan plan = overFacts.apply(scan(data.facts()));
            return new Feature(new Workload(name, plan, sql, List.copyOf(scanned), List.of(), false), way, hasPeer);
        });
    }
}
