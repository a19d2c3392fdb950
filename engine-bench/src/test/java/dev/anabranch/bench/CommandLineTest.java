package dev.anabranch.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.bench.harness.Options;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    private static List<String> run(String commandLine) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Options options = Options.parse(List.of(commandLine.split(" ", -1)));
        assertThat(Main.run(options, new PrintStream(bytes, true, StandardCharsets.UTF_8)))
                .as("success")
                .isTrue();
        return bytes.toString(StandardCharsets.UTF_8).lines().toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dance               | there is no command "dance"
            compare             | there is no command "compare"
            demo --fast 1       | there is no option --fast
            demo --seed 1 again | there is no option again
            demo --scale        | --scale needs a value
            demo --scale 0      | --scale takes a number above 0
            demo --scale NaN    | --scale takes a number above 0
            demo --seed 1.5     | --seed takes a whole number
            demo --workers 0    | --workers takes a whole number
            demo --workers 513  | --workers takes a whole number
            demo --lanes many   | --lanes takes a whole number
            demo --lanes 513    | --lanes takes a whole number
            demo --html .       | --html takes a file in a folder that exists
            demo --html no/such | --html takes a file in a folder that exists
            demo --only q1,q99  | there is no workload "q99"; there are [q1,
            """)
    void aBadCommandLineIsRefused(String commandLine, String expected) {
        assertThatThrownBy(() -> run(commandLine))
                .isInstanceOf(Options.UsageException.class)
                .hasMessageContaining(expected);
    }

    @Test
    void theDemoShowsItsQueriesAndEndsWithTheirTotals(@TempDir Path folder) throws Exception {
        Path page = folder.resolve("report.html");

        List<String> lines = run("demo --scale 0.005 --workers 2 --html " + page);

        assertThat(lines).filteredOn(line -> line.startsWith("== ")).hasSize(9);
        assertThat(lines).anyMatch(line -> line.matches("Exchange spill: #\\d+ \\w+ wrote [1-9].*"));
        assertThat(lines).last().asString().matches("queries=9 spilled_pages=[1-9]\\d*");
        assertThat(page).content().contains("ordered-export with merging exchanges", "class=\"timeline\"");
    }
}
