package dev.anabranch.diagnosing;

import static dev.anabranch.expression.Expressions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogAndFlightRecorderTest extends TimedEngine {
    @TempDir
    private Path folder;

    @Test
    void aRecordingGetsStartsSpillsAndEndsWithoutValues() throws IOException {
        Path file = folder.resolve("events.jfr");
        QueryProfile profile;
        try (Recording recording = new Recording()) {
            recording.start();
            profile = profile(deadlocking().apply(costing(1)), tight().withLabel("recorded"));
            Plan failing = Plan.values(
                            Schema.of(Column.notNull("card", Type.VARCHAR)), List.of(List.of(WatchedHost.SECRET)))
                    .withColumn("x", col("card").cast(Type.BIGINT));
            assertFails(ErrorCategory.INVALID_VALUE, () -> profile(failing, lanes(1).withLabel("recorded")))
                    .hasMessageContaining(WatchedHost.SECRET);
            recording.dump(file);
        }

        List<RecordedEvent> events = RecordingFile.readAllEvents(file).stream()
                .filter(event ->
                        event.hasField("queryId") && event.getString("label").equals("recorded"))
                .toList();

        assertThat(events)
                .map(event -> event.getEventType().getName() + " " + event.getLong("queryId"))
                .containsExactly(
                        "dev.anabranch.QueryStart 1",
                        "dev.anabranch.ExchangeSpill 1",
                        "dev.anabranch.QueryEnd 1",
                        "dev.anabranch.QueryStart 2",
                        "dev.anabranch.QueryEnd 2");
        assertThat(events.get(1).getInt("nodeId"))
                .isEqualTo(node(profile, "exchange").id());
        assertThat(events.get(1).getLong("pages")).isEqualTo(profile.spilledPages());
        assertThat(events.get(2).getDuration("elapsed")).hasMillis(2);
        assertThat(events.get(4).getString("failure")).isEqualTo("INVALID_VALUE");
        assertThat(events.toString()).doesNotContain(WatchedHost.SECRET);
    }

    @Test
    void aSlowQueryAndASubscriberThatThrowsAreALineEachWithoutValuesEvenWithoutTheRecordersModule() throws Exception {
        List<String> log = runHost("--limit-modules=java.base");

        assertThat(log).hasSize(2).noneMatch(line -> line.contains(WatchedHost.SECRET));
        assertThat(log.get(0))
                .startsWith(
                        "WARN dev.anabranch.SlowQueries slow query 1 (tx 17) finished after 2,000.0 ms, 3 rows, 2,000.0 ms on workers");
        assertThat(log.get(1)).contains("subscriber", "Indiscreet", "IllegalArgumentException");
    }

    @Test
    void theRecordersClassesStayUnloadedUntilItRecords() throws Exception {
        List<String> loaded = runHost("-verbose:class");

        assertThat(loaded).anyMatch(line -> line.contains(" dev.anabranch.recording.Announcer "));
        assertThat(loaded)
                .filteredOn(line -> line.contains(" jdk.jfr."))
                .hasSizeLessThan(5)
                .noneMatch(line -> line.contains("jdk.jfr.Event "));
    }

    private List<String> runHost(String option) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        Process host = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        option,
                        "-XX:TieredStopAtLevel=1",
                        "-Dslf4j.provider=" + WatchedHost.class.getName(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        WatchedHost.class.getName())
                .redirectOutput(output.toFile())
                .redirectError(folder.resolve("errors").toFile())
                .start();
        try {
            int status = host.waitFor();
            assertThat(status).as(Files.readString(folder.resolve("errors"))).isZero();
        } finally {
            host.destroyForcibly();
        }
        return Files.readAllLines(output);
    }
}
