package dev.anabranch;

import static dev.anabranch.function.Aggregates.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.source.SplitReader;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.vector.Batch;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdmissionTest extends EngineFixture {
    private final GeneratedSource endless = NumberSource.endless();
    private final Plan holdsAPlace = Plan.scan(endless);
    private final Plan small = Plan.values(NumberSource.SCHEMA, NumberSource.rows(0, 8));

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void queuesInOrderRefusesBeyondTheQueueAndLetsSmallQueriesPass(int workers) {
        Engine engine = use(Engine.builder().workers(workers).admission(1, 2));
        GeneratedSource later = NumberSource.of(2, 5);
        try (Query running = engine.start(holdsAPlace);
                Query next = engine.start(holdsAPlace);
                Query last = engine.start(Plan.scan(later))) {
            assertFails(ErrorCategory.OVERLOADED, () -> engine.start(holdsAPlace))
                    .hasMessageContaining("1 running and 2 queued");
            assertThat(checked.rows(small)).hasSize(8);

            running.cancel();
            assertThat(next.rows().iterator().hasNext()).isTrue();
            assertThat(later.rowsRead()).isZero();
            next.cancel();
            assertThat(last.toList()).hasSize(10);
        }
    }

    @Test
    void aQueuedQueryCanBeCancelledOrRunOutOfTimeAndFreesItsPlaceInTheQueue() {
        Engine engine = use(Engine.builder().workers(1).admission(1, 1));
        GeneratedSource unread = NumberSource.of(1, 5);
        try (Query running = engine.start(holdsAPlace)) {
            Query cancelled = engine.start(Plan.scan(unread));
            awaitParked(cancelled);
            assertThat(cancelled.describeWaits()).singleElement().asString().contains("ADMISSION");
            cancelled.close();
            assertFails(ErrorCategory.CANCELLED, cancelled::toList);
            assertFails(
                    ErrorCategory.DEADLINE_EXCEEDED,
                    () -> checked.rows(Plan.scan(unread), lanes(1).withDeadline(Duration.ofMillis(1))));
            assertThat(unread.rowsRead()).isZero();
            assertThat(running.profile().state()).isEqualTo(QueryProfile.State.RUNNING);
        }
        assertThat(checked.rows(Plan.scan(unread))).hasSize(5);
    }

    @Test
    void aFailedQueryGivesUpItsPlace() {
        use(Engine.builder().workers(1).admission(1, 0));
        Plan failing = HostSource.scan(() -> {
            throw new ArithmeticException();
        });
        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(() -> checked.rows(failing)).isInstanceOf(ArithmeticException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({"4096, 0", "7, 1000"})
    void aThousandQueriesFinishOnTwoWorkersAndNoOtherThread(int running, int queued) {
        AtomicInteger threads = new AtomicInteger();
        Engine engine =
                use(Engine.builder().workers(2).admission(running, queued).threadFactory(task -> {
                    threads.incrementAndGet();
                    return new Thread(task);
                }));
        CompletableFuture<Boolean> allStarted = new CompletableFuture<>();
        Plan gated = HostSource.scan(() -> new SplitReader() {
            @Override
            public CompletionStage<?> pending() {
                return allStarted;
            }

            @Override
            public Batch next() {
                return null;
            }
        });
        List<Query> queries = IntStream.range(0, 1_000)
                .mapToObj(i -> engine.start(NumberSource.scan(4, 100 + i)
                        .unionAll(gated)
                        .groupBy("n")
                        .aggregate()
                        .aggregate(count())))
                .toList();
        allStarted.complete(true);

        for (int i = 0; i < queries.size(); i++) {
            try (Query query = queries.get(i)) {
                assertThat(query.toList().get(0).values()).containsExactly(4L * (100 + i));
            }
        }
        assertThat(threads).hasValue(2);
    }

    @Test
    void queriesThatPassTheLimitTakeNoPlaceFromTheOthers() {
        Engine engine = use(Engine.builder().workers(1).admission(1, 0));
        Plan unread = Plan.values(NumberSource.SCHEMA, NumberSource.rows(0, 30_000));
        try (Query paused = engine.start(unread, lanes(1).withPageBytes(64));
                Query exempt = engine.start(holdsAPlace, lanes(1).withoutAdmissionLimit())) {
            assertThat(checked.rows(NumberSource.scan(1, 5))).hasSize(5);
            assertThat(List.of(paused, exempt))
                    .allMatch(query -> query.summary().state() == QueryProfile.State.RUNNING);
        }
    }
}
