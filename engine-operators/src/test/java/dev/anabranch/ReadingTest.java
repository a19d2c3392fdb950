package dev.anabranch;

import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading a result as a stream and as a publisher, and watching its progress. */
class ReadingTest extends EngineFixture {
    private final GeneratedSource endless = NumberSource.endless();

    private static class Collector<T> implements Flow.Subscriber<T> {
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
        assertThat(seen.get(seen.size() - 1)).isBetween(0.95, 0.99);
    }

    @Test
    void progressIsUnknownWhileASourceDoesNotGiveItsSize() {
        try (Query query = engine().start(Plan.scan(endless))) {
            assertThat(query.progress()).isEmpty();
        }
    }
}
