package dev.anabranch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.simulate.Simulation;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** In this package because only here can deadlock breaking be switched off. */
class SimulationFindsHangsTest {
    @Test
    void deadlocksThatAreNotBrokenAreReportedAsHangsWithWhoWaitsForWhom() {
        assertThat(failingReport("--runs", "100"))
                .containsPattern("\\Rruns=100 hangs=[1-9]\\d+ wrong=0 leaks=0 spills=0\\R$")
                .contains("waits (CHANNEL_FULL) for [lane", "waits (MERGE_INPUT) for [lane");
    }

    @Test
    void thePrintedSeedReplaysAFailureExactly() {
        Matcher failure = Pattern.compile("(?s)HANG, replay with --runs 1 --seed (\\d+): .*?\\R\\R")
                .matcher(failingReport("--runs", "100"));
        int replayed = 0;
        for (; failure.find(); replayed++) {
            assertThat(failingReport("--runs", "1", "--seed", failure.group(1))).startsWith(failure.group());
        }
        assertThat(replayed).isEqualTo(10);
    }

    private static String failingReport(String... arguments) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Simulation simulation = new Simulation(
                Options.parse(List.of(arguments)),
                new PrintStream(printed, true, StandardCharsets.UTF_8),
                QueryOptions.defaults().withoutDeadlockBreaking());
        assertThat(simulation.run()).isFalse();
        return printed.toString(StandardCharsets.UTF_8);
    }
}
