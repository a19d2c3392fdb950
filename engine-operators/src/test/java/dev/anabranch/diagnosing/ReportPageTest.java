package dev.anabranch.diagnosing;

import static dev.anabranch.expression.Expressions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.anabranch.Plan;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.profile.HtmlReport;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** The report as Chromium lays it out. With the property {@code browser.required}, a missing browser is a failure. */
class ReportPageTest extends TimedEngine {
    private static final String MARKUP =
            "<img src=x onerror=\"document.title='run'\"></style><script>document.title='run'</script>&lt;\u00e9";

    /** Loads the report in a wide frame and a narrow one, and writes down what it measures there. */
    private static final String PROBE = """
            <!DOCTYPE html><iframe src="report.html" width="1400"></iframe><iframe src="report.html" width="400"></iframe>
            <script>onload = () => {
              const all = (within, selector) => [...within.querySelectorAll(selector)];
              const box = element => element.getBoundingClientRect();
              const pages = all(document, 'iframe').map(frame => frame.contentDocument);
              const page = pages[0];
              all(pages[1], 'details').forEach(table => table.open = true);
              const seen = {
                title: page.title,
                foreign: all(page, 'script, img, link, iframe, [src], [href]:not([href^="#"])').length,
                overflow: pages.map(each => each.documentElement.scrollWidth - each.documentElement.clientWidth),
                sections: all(page, 'section').map(section => ({
                  heading: section.querySelector('h1').textContent,
                  text: section.innerText,
                  blamed: all(section, '.finding a').map(link => page.querySelector(link.hash + '.blamed b').textContent),
                  bars: all(section, '.blamed .bar').map(bar => box(bar).height),
                  strips: all(section, '.timeline').map(chart => all(chart, '.lane').length),
                  running: all(section, '.timeline .running').map(path => box(path).right / box(path.ownerSVGElement).right),
                  colours: [...new Set(all(section, '.timeline path').map(path => getComputedStyle(path).fill))]
                }))
              };
              document.body.textContent = 'SEEN' + encodeURIComponent(JSON.stringify(seen)) + 'SEEN';
            }</script>
            """;

    @TempDir
    private Path folder;

    /** Nine tenths of the rows go to the first lane. */
    private QueryProfile skewed(int lanes) {
        List<List<Long>> bounds = LongStream.range(1, lanes)
                .mapToObj(lane -> List.of(108_000 + (lane - 1) * 12_000 / (lanes - 1)))
                .toList();
        Plan plan = NumberSource.scan(lanes, 120_000 / lanes)
                .exchange(Exchange.range(List.of(SortKey.asc("n")), bounds))
                .apply(costing(1))
                .filter(col("n").cast(Type.VARCHAR).eq(MARKUP))
                .rename("n", MARKUP);
        return profile(plan, lanes(lanes).withTimeline(true).withLabel(MARKUP));
    }

    @Test
    void showsThePlanItsBarsAndItsTimelineWithTwoLanesAndWithThirtyTwo() throws Exception {
        Optional<Path> browser = browser();
        assumeTrue(
                browser.isPresent() || Boolean.getBoolean("browser.required"),
                "no chromium is on the PATH, so the page is not tested");
        Files.writeString(folder.resolve("report.html"), HtmlReport.of(List.of(skewed(2), skewed(32))));

        JsonNode seen = look(browser.orElseThrow());

        assertThat(seen.get("title").asString()).isEqualTo("Anabranch query profile");
        assertThat(seen.get("foreign").asInt())
                .as("elements that run or load something")
                .isZero();
        assertThat(seen.get("overflow")).hasToString("[0,0]");
        assertThat(seen.get("sections")).zipSatisfy(List.of(2, 32), (section, lanes) -> {
            assertThat(section.get("heading").asString()).isEqualTo(MARKUP);
            assertThat(section.get("text").asString()).contains("n AS " + MARKUP, "Lanes out of balance");
            assertThat(section.get("blamed")).singleElement().asString().contains("exchange");
            JsonNode bars = section.get("bars");
            assertThat(bars).hasSize(lanes);
            assertThat(bars.get(1).asDouble() / bars.get(0).asDouble())
                    .isPositive()
                    .isCloseTo(1.0 / 9 / (lanes - 1), within(0.02));
            assertThat(section.get("strips")).hasToString("[" + lanes + "," + lanes + "]");
            assertThat(section.get("running"))
                    .as("some lane runs to the right edge")
                    .anyMatch(end -> Math.abs(end.asDouble() - 1) < 0.01);
            assertThat(section.get("colours"))
                    .hasSizeGreaterThan(2)
                    .noneMatch(colour -> colour.asString().equals("rgb(0, 0, 0)"));
        });
    }

    private static Optional<Path> browser() {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(directory -> Path.of(directory, "chromium"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private JsonNode look(Path browser) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                browser.toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--allow-file-access-from-files",
                "--user-data-dir=" + folder.resolve("browser"),
                "--dump-dom",
                Files.writeString(folder.resolve("probe.html"), PROBE).toUri().toString()));
        if (System.getProperty("user.name").equals("root")) {
            // Chromium refuses to start as root with its sandbox.
            command.add(1, "--no-sandbox");
        }
        Path dom = folder.resolve("dom");
        Path errors = folder.resolve("errors");
        Process chromium = new ProcessBuilder(command)
                .redirectOutput(dom.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            int status = chromium.waitFor();
            assertThat(status).as(Files.readString(errors)).isZero();
        } finally {
            chromium.destroyForcibly();
        }
        String[] parts = Files.readString(dom).split("SEEN", -1);
        assertThat(parts).hasSize(3);
        return new ObjectMapper().readTree(URLDecoder.decode(parts[1], StandardCharsets.UTF_8));
    }
}
