package dev.anabranch.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.bench.harness.Options;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class SoakTest {
    @Test
    void concurrentDisturbedQueriesEndCleanAndLeaveNothing() throws IOException, InterruptedException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Options options = Options.parse(List.of("soak", "--seconds", "2", "--workers", "2"));

        boolean clean = new Soak(options, new PrintStream(printed, true, StandardCharsets.UTF_8)).run();

        String report = printed.toString(StandardCharsets.UTF_8);
        assertThat(clean).as(report).isTrue();
        assertThat(report)
                .containsPattern("^[1-9]\\d* queries gave the right rows")
                .contains(" wrong=0 leaks=0 ");
    }
}
