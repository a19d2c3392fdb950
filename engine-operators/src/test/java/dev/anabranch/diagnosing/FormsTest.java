package dev.anabranch.diagnosing;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.NumberSource;
import java.io.IOException;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

class FormsTest extends TimedEngine {
    private static final String AWKWARD = "\"\\ </script>\n\u0000\u2028 \u00e9\ud83d\ude00 \ud800";

    @Test
    void textHidesZeros() {
        assertThat(profile(NumberSource.scan(1, 5).filter(col("n").gt(9)), lanes(1))
                        .toString())
                .isEqualTo("""
                finished after <0.1 ms, no rows
                #0 result
                    no rows
                #1 filter n > 9
                    no rows
                #2 scan GeneratedSource (n)
                    5 rows
                """);
    }

    @Test
    void textFitsAHundredColumnsWhateverTheNamesAndTheDepth() {
        String name = "\ud83d\ude00".repeat(150);
        Plan plan = deadlocking().limit(3);
        for (int i = 0; i < 40; i++) {
            plan = plan.semiJoin(NumberSource.scan(1, 10 + i), JoinKeys.on("n", "n"));
        }

        String text = profile(plan.rename("n", name), tight()).toString();

        assertThat(text.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(100));
        assertThat(text).contains("(40 deep)", "Exchange spill");
        assertThat(text.replaceAll("\\s", "")).as("no character is cut in two").contains(name);
        assertThat(text.codePoints()).noneMatch(point -> Character.getType(point) == Character.SURROGATE);
    }

    @Test
    void jsonHoldsTheSameFiguresAndKeepsTextWhole() throws IOException {
        QueryProfile profile = profile(
                deadlocking().apply(costing(1)).aggregate(count().as(AWKWARD)),
                tight().withLabel(AWKWARD).withTimeline(true));
        NodeProfile exchange = node(profile, "exchange");

        JsonNode json = new ObjectMapper().readTree(profile.toJson());
        JsonNode detailed = new ObjectMapper().readTree(profile.toDetailedJson());

        assertThat(profile.toJson()).matches("[ -;=-~]*");
        assertThat(json.get("label").asString()).isEqualTo(AWKWARD);
        assertThat(json.at("/nodes/1/details").asString()).contains(AWKWARD);
        assertThat(json.get("elapsedNanos").asLong()).isEqualTo(2_000_000);
        assertThat(json.get("nodes")).hasSameSizeAs(profile.nodes());
        String path = "/nodes/" + exchange.id() + "/exchange";
        assertThat(json.at(path + "/rowsSent")).hasToString("[2000]");
        assertThat(json.at(path + "/pagesWritten").asLong()).isEqualTo(profile.spilledPages());
        assertThat(json.at("/findings/0/nodeId").asInt()).isEqualTo(exchange.id());
        assertThat(json.at("/waits/CHANNEL_FULL/count").asLong())
                .isEqualTo(profile.waits().count(WaitReason.CHANNEL_FULL));
        assertThat(json.findValues("traffic")).isEmpty();
        assertThat(json.findValues("timeline")).isEmpty();
        assertThat(detailed.at(path + "/traffic/rows/0")).isEqualTo(json.at(path + "/rowsReceived"));
        assertThat(detailed.at("/pipelines/0/lanes/0/timeline/running")).isNotEmpty();
    }

    @Test
    void thePageEscapesNamesAndHasAColourForEveryWait() {
        String page = profile(NumberSource.scan(1, 1).rename("n", AWKWARD), lanes(1).withLabel(AWKWARD))
                .toHtml();

        assertThat(page)
                .matches("[\n -~]*")
                .doesNotContain("script>")
                .contains("&#60;/script&#62;", "&#128512;", "No timeline was recorded");
        assertThat(WaitReason.values())
                .allSatisfy(reason ->
                        assertThat(page).contains("." + reason.name().toLowerCase(Locale.ROOT) + " { --state"));
    }
}
