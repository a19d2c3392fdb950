package dev.anabranch;

import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.profile.QueryProfile;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading a result as a stream and as a publisher, and watching its progress. */
class ReadingTest extends EngineFixture {
    private final GeneratedSource endless = NumberSource.endless();

    static class Collector<T> implements Flow.Subscriber<T> {
        final Queue<T> items = new ConcurrentLinkedQueue<>();
        final Set<String> threads = ConcurrentHashMap.newKeySet();
        final CompletableFuture<Boolean> end = new CompletableFuture<>();
        Flow.Subscription subscription;

        Collector<T> of(Flow.Publisher<T> publisher) {
            publisher.subscribe(this);
            return this;
        }

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription = given;
        }

        @Override
        public void onNext(T item) {
            threads.add(Thread.currentThread().getName());
            items.add(item);
        }

        @Override
        public void onError(Throwable failure) {
            end.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            end.complete(true);
        }
    }

    @Test
    void aStreamIsLazyAndClosingItClosesTheQuery() {
        try (Stream<Row> rows = engine().start(Plan.scan(endless), lanes(1)).stream()) {
            assertThat(rows.limit(3).map(row -> row.getLong("n"))).containsExactly(0L, 1L, 2L);
        }
        assertThat(endless.openReaders()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aSubscriberThatAsksForOneRowAtATimeGetsThemInOrderAndThenTheEndUnasked(int workers) {
        use(Engine.builder().workers(workers));
        Query query = engine().start(NumberSource.scan(8, 2_000).orderBy(asc("n")), lanes(4).withPageBytes(256));
        Collector<Row> collector = new Collector<Row>() {
            @Override
            public void onNext(Row row) {
                super.onNext(row);
                if (row.getLong("n") < 15_999) {
                    subscription.request(1);
                }
            }
        }.of(query.publisher());
        collector.subscription.request(1);

        collector.end.join();
        assertThat(collector.items.stream().map(Row::values).toList()).isEqualTo(NumberSource.rows(0, 16_000));
        assertThat(collector.threads).noneMatch(name -> name.contains("anabranch-worker"));
    }

    @Test
    void withoutDemandTheQueryPausesAndACancelReleasesIt() {
        Query query = engine().start(Plan.scan(endless), lanes(2));
        Collector<Row> collector = new Collector<Row>().of(query.publisher());
        collector.subscription.request(5);
        awaitUntil(() -> collector.items.size() == 5);
        awaitParked(query);
        assertThat(collector.items).hasSize(5);
        assertThat(endless.rowsRead()).isLessThan(200_000);

        collector.subscription.cancel();
        awaitUntil(() -> endless.openReaders() == 0 && engine().memoryInUse() == 0);
        assertThat(collector.end).isNotDone();
    }

    @Test
    void aFailureIsSignalledWithoutDemand() {
        Query query = engine().start(Plan.scan(endless), lanes(2));
        Collector<Row> collector = new Collector<Row>().of(query.publisher());
        awaitParked(query);
        engine().close();
        assertThatThrownBy(collector.end::join).cause().hasMessageContaining("the engine was closed");
    }

    @Test
    void aWrongRequestASecondSubscriberAndOneThatThrowsAreDealtWith() {
        Flow.Publisher<Row> publisher = engine().start(Plan.scan(endless)).publisher();
        Collector<Row> first = new Collector<Row>().of(publisher);
        assertThatThrownBy(new Collector<Row>().of(publisher).end::join).cause().hasMessageContaining("only once");
        first.subscription.request(0);
        assertThatThrownBy(first.end::join).cause().isInstanceOf(IllegalArgumentException.class);

        Query query = engine().start(Plan.scan(endless));
        new Collector<Row>() {
            @Override
            public void onNext(Row row) {
                throw new ArithmeticException();
            }
        }.of(query.publisher()).subscription.request(Long.MAX_VALUE);
        awaitUntil(() -> query.profile().state() == QueryProfile.State.CANCELLED
                && endless.openReaders() == 0
                && engine().memoryInUse() == 0);
    }

    @Test
    void batchesArriveOnTheHostsExecutorAndDemandDoesNotOverflow() {
        LongAdder rows = new LongAdder();
        Collector<Batch> collector = new Collector<Batch>() {
            @Override
            public void onNext(Batch batch) {
                super.onNext(batch);
                rows.add(batch.rowCount());
            }
        }.of(engine().start(NumberSource.scan(8, 5_000), lanes(3))
                .batchPublisher(task -> new Thread(task, "host").start()));
        collector.subscription.request(Long.MAX_VALUE);
        collector.subscription.request(Long.MAX_VALUE);

        collector.end.join();
        assertThat(rows.sum()).isEqualTo(40_000);
        assertThat(collector.threads).containsExactly("host");
    }

    @Test
    void aSubscriberThatNeverRunsDryLetsOthersHaveItsThread() {
        use(Engine.builder().workers(2).blockingThreads(1));
        try (Query query = engine().start(Plan.scan(endless), lanes(1).withPageBytes(64))) {
            Collector<Row> slow = new Collector<Row>() {
                @Override
                public void onNext(Row row) {
                    threads.add(Thread.currentThread().getName());
                    awaitParked(query);
                }
            }.of(query.publisher());
            slow.subscription.request(Long.MAX_VALUE);
            awaitUntil(() -> !slow.threads.isEmpty());
            Collector<Row> other = new Collector<Row>()
                    .of(engine().start(NumberSource.scan(1, 3)).publisher());
            other.subscription.request(3);
            other.end.join();
            assertThat(other.items).hasSize(3);
        }
    }

    @Test
    void aValueThatMakesNoRowIsSignalledAsAnError() {
        Batch beyondAllYears = Batch.of(1, Vector.of(Type.DATE, Storage.of(new long[] {Long.MAX_VALUE})));
        Plan plan = Plan.scan(new HostSource(
                Schema.of(Column.notNull("day", Type.DATE)),
                request -> List.of(() -> HostSource.reading(beyondAllYears))));
        Collector<Row> collector = new Collector<Row>().of(engine().start(plan).publisher());
        collector.subscription.request(1);
        assertThatThrownBy(collector.end::join).cause().isInstanceOf(DateTimeException.class);
        awaitUntil(() -> engine().memoryInUse() == 0);
    }

    @Test
    void subscribersMayCloseTheEngineAtTheSameTime() {
        Phaser bothTold = new Phaser(2);
        List<Collector<Row>> subscribers = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            subscribers.add(
                    new Collector<Row>() {
                        @Override
                        public void onNext(Row row) {
                            bothTold.arriveAndAwaitAdvance();
                            engine().close();
                            end.complete(true);
                        }
                    }.of(engine().start(Plan.scan(endless)).publisher()));
        }
        subscribers.forEach(subscriber -> subscriber.subscription.request(1));
        assertThat(subscribers).allMatch(subscriber -> subscriber.end.join());
    }

    @Test
    void virtualThreadsReadManyQueriesAtOnce() throws Exception {
        int readers = 500;
        Phaser allHaveARow = new Phaser(readers);
        Callable<Long> read = () -> {
            try (Query query = engine().start(Plan.scan(endless), lanes(1).withBatchRows(10))) {
                Iterator<Row> rows = query.rows().iterator();
                long first = rows.next().getLong("n");
                allHaveARow.arriveAndAwaitAdvance();
                for (int i = 1; i < 1_000; i++) {
                    rows.next();
                }
                return rows.next().getLong("n") - first;
            }
        };
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(threads.invokeAll(Collections.nCopies(readers, read)))
                    .extracting(Future::resultNow)
                    .containsOnly(1_000L);
        }
    }

    @Test
    void watchingAQueryCallsNoneOfItsSources() {
        ThreadLocal<Boolean> isInContext = ThreadLocal.withInitial(() -> false);
        AtomicBoolean isPlanned = new AtomicBoolean();
        Plan plan = Plan.scan(new TableSource() {
            @Override
            public Schema schema() {
                return NumberSource.SCHEMA;
            }

            @Override
            public List<Split> splits(ScanRequest request) {
                return endless.splits(request);
            }

            @Override
            public OptionalLong rowCount() {
                assertThat(!isPlanned.get() || isInContext.get())
                        .as("in context")
                        .isTrue();
                return OptionalLong.of(1L << 40);
            }
        });
        assertThat(plan.explain()).contains("scan");
        isPlanned.set(true);
        try (Query query = engine().start(plan, lanes(1).withSliceHook(slice -> {
            isInContext.set(true);
            slice.run();
            isInContext.remove();
        }))) {
            assertThat(query.rows().iterator().hasNext()).isTrue();
            assertThat(query.progress()).isPresent();
            assertThat(engine().monitor().runningQueries().get(0).progress()).isPresent();
        }
    }

    @Test
    void progressRisesThroughEveryStageToOne() {
        Engine engine = use(Engine.builder().workers(0));
        Plan numbers = Plan.values(NumberSource.SCHEMA, NumberSource.rows(0, 10_000));
        List<Double> seen = new ArrayList<>();
        AtomicReference<Query> running = new AtomicReference<>();
        HostOperator watch = HostOperator.observing(
                batch -> seen.add(running.get().progress().orElseThrow()));
        Plan plan = numbers.apply(watch).orderBy(desc("n")).apply(watch);
        try (Query query = engine.start(plan, lanes(2).withBatchRows(100))) {
            running.set(query);
            assertThat(query.progress()).hasValue(0);
            query.toList();
            assertThat(query.progress()).hasValue(1);
        }
        assertThat(seen).isSorted();
        assertThat(seen.get(49)).isBetween(0.3, 0.5);
        assertThat(seen.getLast()).isBetween(0.95, 0.99);
    }

    @Test
    void progressIsUnknownWhileASourceDoesNotGiveItsSize() {
        try (Query query = engine().start(Plan.scan(endless))) {
            assertThat(query.progress()).isEmpty();
        }
    }
}
