package dev.anabranch.diagnosing;

import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.operator.WaitReason.*;
import static dev.anabranch.support.NumberSource.batch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.profile.PipelineProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.Timeline;
import dev.anabranch.profile.Waits;
import dev.anabranch.spill.SpillDevice;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.SortKey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WaitsTest extends TimedEngine {
    private Plan trickle() {
        return HostSource.scan(waiting(30, batch(1, 7), batch(2, 8), batch(3, 9)))
                .exchange(Exchange.range(List.of(SortKey.asc("n")), List.of(List.of(5L))));
    }

    @Test
    void aWaitBelongsToItsNodeAndTheFirstForRowsIsStartUp() {
        QueryProfile profile = profile(trickle(), QueryOptions.defaults());

        Waits scan = node(profile, "scan").waits();
        assertThat(scan.reasons()).containsExactly(SOURCE);
        assertThat(scan.count(SOURCE)).isEqualTo(3);
        assertThat(scan.time(SOURCE)).hasMillis(90);
        assertThat(node(profile, "exchange").outputLanes()).hasSize(2).allSatisfy(lane -> {
            assertThat(lane.waits().time(START_UP)).hasMillis(30);
            assertThat(lane.waits().time(NO_PACKET)).hasMillis(60);
        });
        assertThat(profile.waits().time(NO_PACKET)).hasMillis(120);
        assertThat(profile.toString()).contains("waits: no packet 120.0 ms (4x); harmless: start-up 60.0 ms (2x)");
    }

    @Test
    void lanesThatShareAWorkerWaitForIt() {
        QueryProfile profile =
                profile(NumberSource.scan(4, 10).apply(costing(1_000)).aggregate(count()), lanes(2));

        assertThat(profile.pipelines().get(0).lanes()).allSatisfy(lane -> {
            assertThat(lane.busy()).hasMillis(20);
            assertThat(lane.waits().time(WORKER))
                    .isEqualTo(lane.end().minus(lane.busy()))
                    .isPositive();
        });
        assertThat(profile.summary().cpuWaits()).as("no other query ran").isZero();
    }

    @Test
    void aWaitForTheReaderCountsWhileItLasts() {
        use(Engine.builder().workers(1).clock(clock::get));
        try (Query query = engine().start(Plan.scan(NumberSource.endless()), lanes(1))) {
            awaitParked(query);
            pass(70);
            QueryProfile first = query.profile();
            pass(30);

            assertThat(query.profile().root().waits().time(READER)).hasMillis(100);
            assertThat(engine().monitor().totalWaits().time(READER)).hasMillis(100);
            assertThat(first.waits().time(READER))
                    .as("a snapshot stays as it was")
                    .hasMillis(70);
        }
        pass(1_000);
        assertThat(engine().monitor().totalWaits().time(READER)).hasMillis(100);
    }

    @Test
    void spillIoIsTimedPageByPage(@TempDir Path folder) {
        use(builder()
                .spillDevices(() -> new SlowDisk(SpillDevice.filesIn(folder).open(), () -> pass(2))));

        NodeProfile exchange = node(profile(deadlocking(), tight()), "exchange");

        long pages = exchange.exchange().orElseThrow().pagesWritten();
        assertThat(pages).isPositive();
        assertThat(exchange.waits().count(SPILL_IO)).isEqualTo(2 * pages);
        assertThat(exchange.waits().time(SPILL_IO)).hasMillis(4 * pages);
        assertThat(exchange.waits().count(CHANNEL_FULL)).isPositive();
    }

    private record SlowDisk(SpillDevice file, Runnable delay) implements SpillDevice {
        @Override
        public void write(long position, byte[] bytes, int length) throws IOException {
            delay.run();
            file.write(position, bytes, length);
        }

        @Override
        public void read(long position, byte[] bytes, int length) throws IOException {
            delay.run();
            file.read(position, bytes, length);
        }

        @Override
        public void clear() throws IOException {
            file.clear();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    @Test
    void aMergeWaitsForOneInputAndSamplersAtABarrier() {
        SortKey key = SortKey.asc("n");
        Plan sampled = NumberSource.scan(4, 500).apply(costing(10)).exchange(Exchange.range(2, key));

        QueryProfile profile =
                profile(sampled.sortEachLane(key).exchange(Exchange.gather().merging(key)), tight().withForcedLanes(2));

        assertThat(node(profile, "exchange").waits().count(BARRIER)).isEqualTo(1);
        assertThat(node(profile, "gather").waits().reasons())
                .contains(MERGE_INPUT)
                .doesNotContain(NO_PACKET);
    }

    @Test
    void aTimelineIsRecordedOnlyOnRequest() {
        assertThat(profile(trickle(), QueryOptions.defaults()).pipelines())
                .flatMap(PipelineProfile::lanes)
                .isNotEmpty()
                .allMatch(lane -> lane.timeline().isEmpty());
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 1_000, 86_400_000})
    void aTimelineOfAnyLengthShowsWhenALaneWaitedAndRan(long millis) {
        Plan plan = HostSource.scan(waiting(3 * millis, batch(1))).apply(costing(1000 * millis));

        QueryProfile profile = profile(plan, lanes(1).withTimeline(true));

        Timeline timeline = profile.pipelines().get(0).lanes().get(0).timeline().orElseThrow();
        int count = timeline.intervals();
        assertThat(count).isBetween(128, 256);
        assertThat(timeline.reasons()).containsExactly(SOURCE);
        assertThat(timeline.waiting(SOURCE, count * 7 / 10)).isCloseTo(1, within(1e-4));
        assertThat(timeline.running(count * 7 / 10)).isZero();
        assertThat(timeline.running(count * 8 / 10)).isCloseTo(1, within(1e-4));
        double ran = IntStream.range(0, count).mapToDouble(timeline::running).sum()
                * (double) timeline.interval().toNanos();
        assertThat(ran / 1e6 / (double) millis).isCloseTo(1, within(1e-3));
    }

    @Test
    void allLanesShareTheirIntervalsAndOnlySoManyAreRecorded() {
        Plan plan = NumberSource.scan(2, 10).apply(costing(100));
        for (int i = 0; i < 5; i++) {
            plan = plan.groupBy("n").aggregate().apply(costing(100));
        }

        List<Timeline> timelines = profile(plan, lanes(400).withTimeline(true)).pipelines().stream()
                .flatMap(pipeline -> pipeline.lanes().stream())
                .flatMap(lane -> lane.timeline().stream())
                .toList();

        assertThat(timelines).as("five of the six pipelines").hasSize(2_000);
        assertThat(timelines.stream()
                        .map(timeline -> List.of(timeline.interval(), timeline.intervals()))
                        .distinct())
                .hasSize(1);
    }
}
