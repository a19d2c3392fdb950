package dev.anabranch.bench.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.peer.DuckDb;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class FeatureTest {
    @Test
    void everyFeatureGivesDuckDbsAnswer() throws Exception {
        Checks checks = new Checks();
        ByteArrayOutputStream report = new ByteArrayOutputStream();
        try (Engine engine = Engine.builder().workers(2).build();
                DuckDb peer = new DuckDb(1)) {
            for (Supplier<Feature> each : Feature.all(new FeatureData(2_000, 1)).values()) {
                Feature feature = each.get();
                peer.answer(feature.workload());
                try (PreparedStatement statement =
                        peer.prepare(feature.workload().sql(), DuckDb.Copy.PLAIN)) {
                    feature.check(Set.of(feature.run(engine)), statement, checks);
                }
            }
            checks.report(engine, new PrintStream(report, true, StandardCharsets.UTF_8));
        }
        assertThat(report.toString(StandardCharsets.UTF_8)).isEmpty();
    }
}
