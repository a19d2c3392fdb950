package dev.anabranch.bench.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.bench.harness.Options;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SimulationTest {
    @Test
    void randomPlansEndCleanAndATenthOfThemSpill() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Options options = Options.parse(List.of("simulate", "--runs", "800"));

        boolean clean = new Simulation(options, new PrintStream(printed, true, StandardCharsets.UTF_8)).run();

        String text = printed.toString(StandardCharsets.UTF_8);
        Matcher figures = Pattern.compile("\\Rruns=800 hangs=0 wrong=0 leaks=0 spills=(\\d+)\\R$")
                .matcher(text);
        assertThat(figures.find()).as(text).isTrue();
        assertThat(Integer.parseInt(figures.group(1))).isGreaterThanOrEqualTo(80);
        assertThat(clean).isTrue();
    }
}
