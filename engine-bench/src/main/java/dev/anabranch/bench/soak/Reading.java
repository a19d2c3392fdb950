package dev.anabranch.bench.soak;

import dev.anabranch.Query;
import dev.anabranch.vector.Row;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways to read a result. Each hands rows to a reader until that returns false, and throws what the query does. */
enum Reading {
    ROWS {
        @Override
        void read(Query query, Executor executor, Predicate<Row> reader) {
            Iterator<Row> rows = query.rows().iterator();
            boolean wantsMore = true;
            while (wantsMore && rows.hasNext()) {
                wantsMore = reader.test(rows.next());
            }
        }
    },
    STREAM {
        @Override
        void read(Query query, Executor executor, Predicate<Row> reader) {
            try (Stream<Row> rows = query.stream()) {
                rows.takeWhile(reader).forEach(row -> {});
            }
        }
    },
    FLOW {
        @Override
        void read(Query query, Executor executor, Predicate<Row> reader) throws Throwable {
            follow(query.publisher(), 7, reader);
        }
    },
    FLOW_OF_BATCHES {
        @Override
        void read(Query query, Executor executor, Predicate<Row> reader) throws Throwable {
            follow(
                    query.batchPublisher(executor),
                    1,
                    batch -> IntStream.range(0, batch.rowCount())
                            .allMatch(row -> reader.test(new Row(query.schema(), batch, row))));
        }
    };

    abstract void read(Query query, Executor executor, Predicate<Row> reader) throws Throwable;

    private static <T> void follow(Flow.Publisher<T> publisher, int demand, Predicate<T> reader) throws Throwable {
        CompletableFuture<Optional<Throwable>> end = new CompletableFuture<>();
        CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
        publisher.subscribe(new Flow.Subscriber<>() {
            private int received;

            @Override
            public void onSubscribe(Flow.Subscription given) {
                subscription.complete(given);
                given.request(demand);
            }

            @Override
            public void onNext(T item) {
                if (end.isDone() || !reader.test(item)) {
                    subscription.join().cancel();
                    onComplete();
                } else if (++received % demand == 0) {
                    subscription.join().request(demand);
                }
            }

            @Override
            public void onError(Throwable failure) {
                end.complete(Optional.of(failure));
            }

            @Override
            public void onComplete() {
                end.complete(Optional.empty());
            }
        });
        if (end.join().isPresent()) {
            throw end.join().orElseThrow();
        }
    }
}
