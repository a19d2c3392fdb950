package dev.anabranch.bench.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.bench.harness.Options;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class DifferentialTest {
    @Test
    void randomPlansGiveDuckDbsAnswers() throws SQLException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Options options = Options.parse(List.of("differential", "--runs", "300", "--workers", "2"));

        boolean right = new Differential(options, new PrintStream(printed, true, StandardCharsets.UTF_8)).run();

        String report = printed.toString(StandardCharsets.UTF_8);
        assertThat(right).as(report).isTrue();
        assertThat(report)
                .containsPattern("(?m)^2[3-9]\\d runs compared rows.*; [1-9]\\d+ spilled")
                .contains("runs=300 wrong=0");
    }
}
