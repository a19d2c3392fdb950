package dev.anabranch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.monitor.QueryListener;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.QuerySummary;
import dev.anabranch.source.Blocking;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostThreadsTest extends EngineFixture {
    private final Set<Thread> seen = ConcurrentHashMap.newKeySet();
    private final HostOperator notingThreads = HostOperator.observing(batch -> seen.add(Thread.currentThread()));
    private final Plan sorted = NumberSource.scan(8, 500).apply(notingThreads).orderBy(asc("n"));
    private final ExecutorService pool = Executors.newFixedThreadPool(3, task -> new Thread(task, "host"));

    @AfterEach
    void stopPool() throws InterruptedException {
        pool.shutdownNow();
        assertThat(pool.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }

    @Test
    void everyThreadComesFromTheHostsFactorySleepsWhenIdleAndEndsWithTheEngine() {
        List<Thread> made = new CopyOnWriteArrayList<>();
        Engine engine = use(Engine.builder().workers(2).threadFactory(task -> {
            Thread thread = new Thread(task);
            made.add(thread);
            return thread;
        }));
        assertThat(checked.rows(sorted, lanes(4).withDeadline(Duration.ofHours(1))))
                .isEqualTo(NumberSource.rows(0, 4_000));
        assertThat(made).containsAll(seen);
        awaitUntil(() -> made.stream().noneMatch(thread -> thread.getState() == Thread.State.RUNNABLE));

        engine.close();
        assertThat(made).noneMatch(Thread::isAlive);
    }

    @Test
    void aFactoryThatFailsLeavesNoThread() {
        List<Thread> made = new ArrayList<>();
        Engine.Builder builder = Engine.builder().workers(3).threadFactory(task -> {
            if (made.size() == 2) {
                throw new ArithmeticException();
            }
            made.add(new Thread(task));
            return made.getLast();
        });
        assertThatThrownBy(builder::build).isInstanceOf(ArithmeticException.class);
        assertThat(made).noneMatch(Thread::isAlive);
    }

    @Test
    void lanesRunOnTheHostsExecutorAsNoMoreTasksThanWorkers() {
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        use(Engine.builder().workers(2).executor(pool));
        QueryOptions counting = lanes(8).withSliceHook(slice -> {
            boolean isWorker = Thread.currentThread().getName().equals("host");
            most.accumulateAndGet(inside.addAndGet(isWorker ? 1 : 0), Math::max);
            slice.run();
            inside.addAndGet(isWorker ? -1 : 0);
        });
        assertThat(checked.rows(sorted, counting)).isEqualTo(NumberSource.rows(0, 4_000));
        assertThat(seen).isNotEmpty().allMatch(thread -> thread.getName().equals("host"));
        assertThat(most).hasValueBetween(1, 2);
    }

    @Test
    void theHostsOwnTasksGetTurnsBesideAnEndlessQuery() throws Exception {
        use(Engine.builder().workers(3).executor(pool));
        try (Query busy = engine().start(Plan.scan(NumberSource.endless()).aggregate(count()), lanes(3))) {
            assertThat(pool.submit(() -> 7).get()).isEqualTo(7);
            assertThat(busy.profile().state()).isEqualTo(QueryProfile.State.RUNNING);
        }
    }

    @Test
    void queriesFinishWhenTheExecutorRefusesOrRunsTasksInPlace() {
        pool.shutdown();
        for (Executor executor : List.<Executor>of(pool, Runnable::run, task -> {
            throw new IllegalStateException("the container has stopped");
        })) {
            use(Engine.builder().workers(2).executor(executor));
            assertSequence(sorted, NumberSource.rows(0, 4_000));
        }
    }

    @Test
    void theEngineClosesThoughItsExecutorHasDroppedItsTasks() {
        Engine engine = use(Engine.builder().workers(2).executor(task -> {}));
        Query query = engine.start(sorted);
        engine.close();
        assertFails(ErrorCategory.CANCELLED, query::toList);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSmallQueryStartsOnItsCallersThreadUnlessTheHostForbidsIt(boolean inline) {
        use(Engine.builder().workers(2).clock(() -> 0).startSmallQueriesInline(inline));
        Plan small = Plan.values(NumberSource.SCHEMA, NumberSource.rows(0, 8)).apply(notingThreads);
        assertThat(checked.rows(small.aggregate(count()))).containsExactly(row(8L));
        assertThat(seen.contains(Thread.currentThread())).isEqualTo(inline);
    }

    @Test
    void aSmallQueryThatTurnsOutLongGoesToTheWorkers() {
        Plan few = Plan.values(NumberSource.SCHEMA, NumberSource.rows(0, 1_000));
        Plan huge = few.crossJoin(few.rename("n", "a"))
                .crossJoin(few.rename("n", "b"))
                .crossJoin(few.rename("n", "c"));
        try (Query query = engine().start(huge.apply(notingThreads).aggregate(count()))) {
            awaitUntil(() -> seen.stream().anyMatch(thread -> thread.getName().startsWith("anabranch-worker")));
            assertThat(query.profile().state()).isEqualTo(QueryProfile.State.RUNNING);
        }
    }

    @ParameterizedTest
    @EnumSource(Blocking.class)
    void theSliceHookSurroundsEveryCallToTheHostsCode(Blocking blocking) {
        ThreadLocal<String> transaction = new ThreadLocal<>();
        Set<String> calls = ConcurrentHashMap.newKeySet();
        Consumer<String> note = call -> calls.add(call + " in " + transaction.get());
        Plan noted = BlockingSourceTest.scan(blocking, () -> {
            note.accept("splits");
            return List.of(() -> {
                note.accept("open");
                return new SplitReader() {
                    @Override
                    public Batch next() {
                        note.accept("next");
                        return null;
                    }

                    @Override
                    public void close() {
                        note.accept("close");
                    }
                };
            });
        });
        QueryOptions carrying = lanes(2).withSliceHook(slice -> {
            transaction.set("t1");
            slice.run();
            transaction.remove();
        });
        checked.rows(noted.leftJoin(NumberSource.scan(1, 1).rename("n", "m"), on("n", "m")), carrying);
        assertThat(calls).containsExactlyInAnyOrder("splits in t1", "open in t1", "next in t1", "close in t1");
    }

    @Test
    void aHookThatThrowsOrSkipsItsSliceFailsTheQueryAndLeaksNothing() {
        GeneratedSource source = NumberSource.endless();
        Plan plan = Plan.scan(source).aggregate(count());
        Function<Runnable, QueryOptions> afterSomeRows = fault -> lanes(2).withSliceHook(slice -> {
            (source.openReaders() > 0 ? fault : slice).run();
        });
        assertThatThrownBy(() -> checked.rows(plan, afterSomeRows.apply(() -> {
                    throw new ArithmeticException();
                })))
                .isInstanceOf(ArithmeticException.class);
        assertFails(ErrorCategory.BROKEN_CONTRACT, () -> checked.rows(plan, afterSomeRows.apply(() -> {})))
                .hasMessageContaining("slice hook");
        assertThat(source.openReaders()).isZero();
    }

    @Test
    void aDeadlineReleasesAQueryThatNobodyReads() {
        GeneratedSource source = NumberSource.endless();
        try (Query query = engine().start(Plan.scan(source), lanes(2).withDeadline(Duration.ofMillis(100)))) {
            awaitUntil(() -> query.profile().state() == QueryProfile.State.FAILED
                    && source.openReaders() == 0
                    && engine().memoryInUse() == 0);
            assertFails(ErrorCategory.DEADLINE_EXCEEDED, query::toList);
        }
    }

    /** Makes so many threads, and then refuses as the JVM does. */
    private Engine useAtMost(int threads) {
        AtomicInteger left = new AtomicInteger(threads);
        return use(Engine.builder().workers(1).threadFactory(task -> {
            if (left.getAndDecrement() <= 0) {
                throw new OutOfMemoryError("unable to create native thread");
            }
            return new Thread(task);
        }));
    }

    @Test
    void aQueryThatCannotGetAHelperThreadFailsAlone() {
        useAtMost(1);
        Plan blocking = BlockingSourceTest.scan(Blocking.INTERRUPTIBLY, List::of);
        assertThatThrownBy(() -> checked.rows(blocking)).hasMessageContaining("native thread");
        assertThatThrownBy(() ->
                        checked.rows(Plan.scan(NumberSource.endless()), lanes(1).withDeadline(Duration.ofHours(1))))
                .hasMessageContaining("native thread");
        ReadingTest.Collector<Row> subscriber =
                new ReadingTest.Collector<Row>().of(engine().start(sorted).publisher());
        assertThatThrownBy(subscriber.end::join).hasMessageContaining("native thread");
        awaitUntil(() -> engine().monitor().runningQueries().isEmpty());
        assertSequence(sorted, NumberSource.rows(0, 4_000));
    }

    @Test
    void blockingCallsMakeDoWithTheThreadsThatThereAre() {
        useAtMost(2);
        Split split = () -> HostSource.reading(NumberSource.batch(1), NumberSource.batch(2));
        Plan plan = BlockingSourceTest.scan(Blocking.UNINTERRUPTIBLY, () -> List.of(split, split, split));
        assertThat(checked.rows(plan, lanes(3))).hasSize(6);
    }

    @Test
    void closingTheEngineWaitsForAFailedQueryToEndOnTheHostsExecutor() throws InterruptedException {
        CompletableFuture<Boolean> isEnding = new CompletableFuture<>();
        CompletableFuture<Boolean> mayEnd = new CompletableFuture<>();
        Engine engine = use(Engine.builder().workers(1).executor(pool).listener(new QueryListener() {
            @Override
            public void queryEnded(QuerySummary query, Supplier<QueryProfile> profile) {
                isEnding.complete(true);
                mayEnd.join();
            }
        }));
        engine.start(Plan.scan(NumberSource.endless())).cancel();
        isEnding.join();
        Thread closer = new Thread(engine::close);
        closer.start();
        awaitUntil(() -> closer.getState() == Thread.State.TIMED_WAITING || !closer.isAlive());
        boolean waited = closer.isAlive();
        mayEnd.complete(true);
        closer.join();
        assertThat(waited).isTrue();
    }
}
