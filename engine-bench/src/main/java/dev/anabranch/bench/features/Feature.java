package dev.anabranch.bench.features;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.Answers;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.vector.Row;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One thing to time.
 *
 * @param way how the result is taken and reduced to a number, where that is what is timed; otherwise its few rows are
 *     simply read
 * @param hasPeer whether DuckDB has the same thing; if not, it only gives the answer
 */
public record Feature(Workload workload, @Nullable WayOut way, boolean hasPeer) {
    /** Reads every value of a result with a {@code BIGINT}, a {@code DOUBLE} and a text column. */
    @FunctionalInterface
    interface WayOut {
        long checksum(Engine engine, Workload workload) throws Exception;
    }

    /** All features by name. */
    public static Map<String, Supplier<Feature>> all(FeatureData data) {
        FeatureList list = new FeatureList(data);
        ScalarFeatures.addTo(list);
        OperatorFeatures.addTo(list);
        HostFeatures.addTo(list);
        return list.features;
    }

    /** Our rows, or the checksum of the way out. */
    public record Outcome(List<Row> rows, long checksum) {}

    public Outcome run(Engine engine) throws Exception {
        return way == null
                ? new Outcome(workload.run(engine, engine.options()), 0)
                : new Outcome(List.of(), way.checksum(engine, workload));
    }

    void run(PreparedStatement peer) throws SQLException {
        if (way == null) {
            DuckDb.run(peer);
        } else {
            HostFeatures.checksum(peer);
        }
    }

    void check(Set<Outcome> ours, PreparedStatement peer, Checks checks) throws SQLException {
        if (way == null) {
            Answers.check(
                    workload, ours.stream().map(Outcome::rows).collect(Collectors.toSet()), DuckDb.run(peer), checks);
        } else {
            long expected = HostFeatures.checksum(peer);
            ours.forEach(outcome -> checks.expect(workload.name(), expected, outcome.checksum()));
        }
    }
}
