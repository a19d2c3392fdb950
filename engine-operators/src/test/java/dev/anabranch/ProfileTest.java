package dev.anabranch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.NumberSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ProfileTest extends EngineFixture {
    private final Plan plan = NumberSource.scan(4, 250)
            .filter(col("n").lt(600))
            .join(NumberSource.scan(2, 50), on("n", "n"))
            .orderBy(desc("n"))
            .limit(7);

    private static List<String> labelsIn(String text) {
        return Pattern.compile("#\\d+ \\S+")
                .matcher(text)
                .results()
                .map(each -> each.group())
                .toList();
    }

    @Test
    void explainAndProfileNameTheSameNodes() {
        try (Query query = engine().start(plan, lanes(3).withLabel("tx 17"))) {
            assertThat(query.toList()).hasSize(7);
            QueryProfile profile = query.profile();

            assertThat(query.label()).isEqualTo("tx 17");
            assertThat(query.explain())
                    .isEqualTo(plan.explain())
                    .contains(profile.nodes().stream().map(NodeProfile::label).toList());
            assertThat(labelsIn(profile.toString()))
                    .hasSameSizeAs(profile.nodes())
                    .isEqualTo(labelsIn(query.explain()));
        }
    }

    @Test
    void countsTheRowsAndLanesOfEachNode() {
        QueryProfile profile = checked.run(plan, lanes(3)).profile();

        assertThat(profile.state()).isEqualTo(QueryProfile.State.FINISHED);
        assertThat(profile.root().rows()).isEqualTo(7);
        assertThat(node(profile, "filter").rows()).isEqualTo(600);
        assertThat(node(profile, "filter").inputs().get(0).rows()).isEqualTo(1_000);
        assertThat(node(profile, "hash join").rows()).isEqualTo(100);
        assertThat(node(profile, "hash join").peakMemoryBytes())
                .isPositive()
                .isLessThanOrEqualTo(profile.peakMemoryBytes());
        assertThat(profile.toString())
                .startsWith("finished")
                .contains("1,000 rows in 3 lanes")
                .doesNotContain("spilled");
    }

    @Test
    void chargesTimeToTheNodeThatSpentIt() {
        AtomicLong clock = new AtomicLong();
        use(Engine.builder().workers(1).clock(clock::get));
        Plan slow = NumberSource.scan(4, 10)
                .apply(HostOperator.observing(batch -> clock.addAndGet(5_000_000)))
                .aggregate(count());

        try (Query query = engine().start(slow, lanes(2))) {
            assertThat(query.toList()).hasSize(1);
            clock.addAndGet(1_000_000_000);

            assertThat(query.profile().elapsed()).hasMillis(20);
            assertThat(query.profile().nodes())
                    .allSatisfy(node ->
                            assertThat(node.busy()).hasMillis(node.name().equals("custom") ? 20 : 0));
        }
    }

    @Test
    void showsARunningQueryAndThenThatItWasCancelled() {
        Query query = engine().start(Plan.scan(NumberSource.endless()).aggregate(count("n")), lanes(2));
        awaitUntil(() -> node(query.profile(), "scan").rows() > 50_000);
        QueryProfile running = query.profile();
        query.close();

        assertThat(running.state()).isEqualTo(QueryProfile.State.RUNNING);
        assertThat(node(running, "aggregate").toString())
                .as("a node that has no output yet")
                .containsPattern("[\\d.]+ ms");
        assertThat(query.profile().state()).isEqualTo(QueryProfile.State.CANCELLED);
        assertThat(node(query.profile(), "scan").rows())
                .isGreaterThanOrEqualTo(node(running, "scan").rows());
    }

    @Test
    void showsHowFarAFailedQueryGotAndTheErrorNamesItsNode() {
        Plan failing = NumberSource.scan(1, 100).withColumn("x", lit(1).dividedBy(col("n").minus(35)));
        try (Query query = engine().start(failing, lanes(1).withBatchRows(10))) {
            assertFails(ErrorCategory.DIVISION_BY_ZERO, query::toList)
                    .hasMessageContaining(node(query.profile(), "project").label());

            assertThat(query.profile().state()).isEqualTo(QueryProfile.State.FAILED);
            assertThat(node(query.profile(), "scan").rows()).isEqualTo(40);
            assertThat(node(query.profile(), "project").rows()).isEqualTo(30);
        }
    }

    @Test
    void aNameCannotPassForAnotherNode() {
        Plan renamed = NumberSource.scan(1, 1).rename("n", "x\n#9 scan\u2028#8 scan");
        for (String text : List.of(
                renamed.explain(), checked.run(renamed, lanes(1)).profile().toString())) {
            assertThat(text).contains("x #9 scan #8 scan");
        }
    }
}
