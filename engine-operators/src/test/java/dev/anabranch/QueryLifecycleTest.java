package dev.anabranch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.Operator;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.source.SplitReader;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryLifecycleTest extends EngineFixture {
    private final GeneratedSource endless = NumberSource.endless();
    private final Plan neverAnswers = Plan.scan(endless).aggregate(max("n"));
    private final Plan neverReady = HostSource.scan(() -> new SplitReader() {
        @Override
        public CompletionStage<?> pending() {
            return new CompletableFuture<>();
        }

        @Override
        public Batch next() {
            throw new AssertionError("read before it was ready");
        }
    });

    private static CompletableFuture<List<Row>> readElsewhere(Query query) {
        return CompletableFuture.supplyAsync(query::toList, task -> new Thread(task).start());
    }

    private void assertReleased() {
        assertThat(endless.openReaders()).isZero();
        assertThat(engine().memoryInUse()).isZero();
    }

    @Test
    void aResultIsReadOnceButItsPlanRunsAgain() {
        Plan plan = NumberSource.scan(1, 2);
        try (Query query = engine().start(plan)) {
            Iterator<Row> rows = query.rows().iterator();
            Row first = rows.next();
            assertThat(rows.next().getLong("n")).isEqualTo(1);
            assertThat(rows.hasNext()).isFalse();
            assertThatThrownBy(rows::next).isInstanceOf(NoSuchElementException.class);
            assertThat(first.getLong("n")).isZero();
            assertThatIllegalStateException().isThrownBy(query::toList).withMessageContaining("only once");
        }
        try (Query query = engine().start(plan)) {
            assertThat(query.schema()).isEqualTo(NumberSource.SCHEMA);
            assertThat(query.batches().iterator().next().column(0).getLong(0)).isZero();
        }
    }

    @Test
    void queriesWithoutOptionsUseTheEngines() {
        use(Engine.builder().workers(1).defaultOptions(lanes(5).withLabel("default")));
        try (Query query = engine().start(NumberSource.scan(1, 2))) {
            assertThat(query.toList()).hasSize(2);
            assertThat(query.label()).isEqualTo("default");
            assertThat(node(query.profile(), "scan").lanes()).isEqualTo(5);
        }
    }

    @Test
    void anEndlessSourceIsReadOnlyALittleAheadOfTheReader() {
        try (Query query = engine().start(Plan.scan(endless), lanes(2))) {
            Iterator<Batch> batches = query.batches().iterator();
            long taken = 0;
            for (int round = 0; round < 3; round++) {
                for (int i = 0; i < 100; i++) {
                    taken += batches.next().rowCount();
                }
                awaitParked(query);
                assertThat(endless.rowsRead()).isBetween(taken, taken + 200_000);
                assertThat(engine().memoryInUse()).isLessThan(2 << 20);
                assertThat(checked.rows(NumberSource.scan(2, 2)))
                        .as("the workers are free")
                        .hasSize(4);
            }
            assertThat(query.profile().spilledPages()).isZero();
        }
        assertReleased();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void closingFromAnotherThreadCancelsARead(int workers) {
        use(Engine.builder().workers(workers));
        Query query = engine().start(neverAnswers, lanes(4));
        CompletableFuture<List<Row>> read = readElsewhere(query);
        awaitUntil(() -> endless.rowsRead() > 0);

        query.close();

        assertReleased();
        assertThatThrownBy(read::join).cause().hasFieldOrPropertyWithValue("category", ErrorCategory.CANCELLED);
        query.close();
    }

    @Test
    void aClosedQueryNeverPassesForOneWithFewerRows() {
        Query query = engine().start(NumberSource.scan(1, 3));
        awaitUntil(() -> query.profile().state() == QueryProfile.State.FINISHED);
        query.close();
        assertFails(ErrorCategory.CANCELLED, query::toList);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aDeadlineStopsAQueryWhenTheEnginesClockPassesIt(int workers) {
        AtomicLong clock = new AtomicLong(Long.MAX_VALUE - 5);
        use(Engine.builder().workers(workers).clock(clock::get).slice(Duration.ZERO));
        Plan ticking = Plan.scan(endless)
                .apply(HostOperator.observing(batch -> clock.addAndGet(1_000_000_000)))
                .aggregate(count());

        try (Query query = engine().start(ticking, lanes(2).withDeadline(Duration.ofMinutes(1)))) {
            assertFails(ErrorCategory.DEADLINE_EXCEEDED, query::toList).hasMessageContaining("PT1M");
            assertThat(query.profile().elapsed()).isBetween(Duration.ofSeconds(60), Duration.ofSeconds(63));
            assertReleased();
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "2, 1", "2, -1"})
    void aDeadlineEndsAWaitForASource(int workers, long millis) {
        use(Engine.builder().workers(workers));
        assertFails(
                ErrorCategory.DEADLINE_EXCEEDED,
                () -> checked.rows(neverReady, lanes(1).withDeadline(Duration.ofMillis(millis))));
    }

    @Test
    void aQueryThatFinishedInTimeMayBeReadLater() {
        AtomicLong clock = new AtomicLong();
        use(Engine.builder().workers(1).clock(clock::get));
        try (Query query = engine().start(NumberSource.scan(1, 3), lanes(1).withDeadline(Duration.ofSeconds(1)))) {
            awaitUntil(() -> query.profile().state() == QueryProfile.State.FINISHED);
            clock.addAndGet(Duration.ofHours(1).toNanos());
            assertThat(query.toList()).hasSize(3);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void anInterruptCancelsTheQueryAndStaysSet(int workers) {
        use(Engine.builder().workers(workers));
        Thread reader = Thread.currentThread();
        AtomicBoolean once = new AtomicBoolean();
        Plan plan = Plan.scan(endless)
                .apply(HostOperator.observing(batch -> {
                    if (!once.getAndSet(true)) {
                        reader.interrupt();
                    }
                }))
                .aggregate(count());

        try (Query query = engine().start(plan, lanes(2))) {
            assertFails(ErrorCategory.CANCELLED, query::toList).hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertReleased();
        }
    }

    @Test
    void anInterruptReachesAReaderThatNeverHasToWait() {
        try (Query query = engine().start(Plan.scan(endless), lanes(2))) {
            awaitParked(query);
            Thread.currentThread().interrupt();
            assertFails(
                    ErrorCategory.CANCELLED, () -> query.batches().iterator().next());
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void closingTheEngineReleasesRunningWaitingAndUnreadQueries(int workers) {
        Engine engine = use(Engine.builder().workers(workers));
        CompletableFuture<List<Row>> read = readElsewhere(engine.start(neverAnswers, lanes(3)));
        List<Query> unread = List.of(
                engine.start(Plan.scan(endless)), engine.start(neverReady), engine.start(NumberSource.scan(1, 3)));
        awaitUntil(() -> unread.get(2).profile().state() == QueryProfile.State.FINISHED);

        engine.close();

        assertReleased();
        assertThatThrownBy(read::join).cause().hasMessageContaining("the engine was closed");
        for (Query query : unread) {
            assertFails(ErrorCategory.CANCELLED, query::toList);
            query.close();
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> engine.start(neverAnswers))
                .withMessageContaining("closed");
    }

    @Test
    void fiftyQueriesOfEightLanesFinishOnTwoWorkers() {
        Plan numbers = NumberSource.scan(8, 250);
        Plan plan = numbers.mergeJoin(
                        numbers.join(numbers, on("n", "n")).groupBy("n").aggregate(), on("n", "n"))
                .orderBy(asc("n"));
        List<Query> queries = Stream.generate(
                        () -> engine().start(plan, lanes(8).withPageBytes(256).withChannelDepth(1)))
                .limit(50)
                .toList();

        for (int i = queries.size() - 1; i >= 0; i--) {
            try (Query query = queries.get(i)) {
                assertThat(query.toList().stream().map(Row::values).toList()).isEqualTo(NumberSource.rows(0, 2_000));
            }
        }
    }

    @Test
    void withoutWorkersTheReaderDoesAllTheWork() {
        use(Engine.builder().workers(0));
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        Plan plan =
                NumberSource.scan(8, 50).apply(HostOperator.observing(batch -> threads.add(Thread.currentThread())));

        assertSequence(plan.groupBy("n").aggregate().orderBy(asc("n")), NumberSource.rows(0, 400));
        assertThat(threads).containsExactly(Thread.currentThread());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void readingAQueryOrClosingTheEngineInsideAnOperatorIsRefused(int workers) {
        Engine engine = use(Engine.builder().workers(workers));
        Plan numbers = NumberSource.scan(1, 3);

        assertThatIllegalStateException()
                .isThrownBy(() -> checked.rows(numbers.apply(HostOperator.observing(batch -> checked.rows(numbers)))))
                .withMessageContaining("cannot be read from inside a source or operator");
        assertThatIllegalStateException()
                .isThrownBy(() -> checked.rows(numbers.apply(HostOperator.observing(batch -> engine.close()))))
                .withMessageContaining("cannot be closed from inside");
        assertThat(checked.rows(numbers)).hasSize(3);
        awaitUntil(() -> engine.memoryInUse() == 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aClosedQueryThatIsKeptForItsProfileKeepsNoLaneOrPacket(boolean readsAll) {
        List<WeakReference<?>> parts = new CopyOnWriteArrayList<>();
        Plan plan = NumberSource.scan(8, 5_000).exchange(Exchange.hash(3, "n")).apply(LaneOperator.of(lane -> {
            parts.add(new WeakReference<>(lane.handle()));
            return Operator.mapping(lane.input(0), batch -> batch);
        }));
        Query query = use(Engine.builder().workers(0)).start(plan, lanes(3).withPageBytes(256));
        query.stream().limit(readsAll ? Long.MAX_VALUE : 1).forEach(row -> {});
        query.close();

        assertThat(parts).isNotEmpty();
        awaitUntil(() -> {
            System.gc();
            return parts.stream().allMatch(part -> part.refersTo(null));
        });
        assertThat(query.profile().summary().rows()).isPositive();
    }
}
