package dev.anabranch;

import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.source.Blocking;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BlockingSourceTest extends EngineFixture {
    private final CountDownLatch entered = new CountDownLatch(1);
    private final CountDownLatch mayReturn = new CountDownLatch(1);
    private final AtomicBoolean wasInterrupted = new AtomicBoolean();
    private final AtomicInteger closes = new AtomicInteger();

    static Plan scan(Blocking blocking, Supplier<List<Split>> splits) {
        return Plan.scan(new TableSource() {
            @Override
            public Schema schema() {
                return NumberSource.SCHEMA;
            }

            @Override
            public List<Split> splits(ScanRequest request) {
                return splits.get();
            }

            @Override
            public Blocking blocking() {
                return blocking;
            }
        });
    }

    private void block() {
        entered.countDown();
        try {
            mayReturn.await();
        } catch (InterruptedException e) {
            wasInterrupted.set(true);
            throw new IllegalStateException(e);
        }
    }

    /** Gives the row 7 once it may. */
    private Split blockedSplit() {
        return () -> new SplitReader() {
            private boolean hasGiven;

            @Override
            public Batch next() {
                block();
                Batch batch = hasGiven ? null : NumberSource.batch(7);
                hasGiven = true;
                return batch;
            }

            @Override
            public void close() {
                closes.incrementAndGet();
            }
        };
    }

    private Plan blockedIn(String call, Blocking blocking) {
        return scan(blocking, () -> {
            if (call.equals("splits")) {
                block();
            }
            return List.of(blockedSplit());
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"splits", "next"})
    void aBlockedSourceHoldsUpNoWorker(String call) throws InterruptedException {
        use(Engine.builder().workers(1));
        try (Query query = engine().start(blockedIn(call, Blocking.UNINTERRUPTIBLY))) {
            entered.await();
            assertThat(checked.rows(NumberSource.scan(2, 2))).hasSize(4);
            mayReturn.countDown();
            assertThat(query.toList()).extracting(Row::values).containsExactly(row(7L));
        }
        assertThat(closes).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource({"splits, 0", "next, 1"})
    void cancellingInterruptsASourceThatAllowsItAndWaitsForItToClose(String call, int opened)
            throws InterruptedException {
        Query query = engine().start(blockedIn(call, Blocking.INTERRUPTIBLY));
        entered.await();
        query.close();
        assertThat(wasInterrupted).isTrue();
        assertThat(closes).hasValue(opened);
        assertFails(ErrorCategory.CANCELLED, query::toList);
    }

    @Test
    void aSourceThatForbidsItIsNeverInterruptedNorClosedDuringACall() throws InterruptedException {
        Query query = engine().start(blockedIn("next", Blocking.UNINTERRUPTIBLY));
        entered.await();
        query.cancel();
        awaitUntil(() -> query.describeWaits().isEmpty());
        assertThat(closes).hasValue(0);
        mayReturn.countDown();
        query.close();
        assertThat(wasInterrupted).isFalse();
        assertThat(closes).hasValue(1);
    }

    @Test
    void aSatisfiedLimitEndsABlockedCallAndIsASuccess() {
        Split ready = () -> HostSource.reading(NumberSource.batch(1, 2, 3));
        Plan plan = scan(Blocking.INTERRUPTIBLY, () -> List.of(blockedSplit(), ready));
        assertThat(checked.rows(plan.exchange(Exchange.gather()).limit(3), lanes(2)))
                .hasSize(3);
    }

    @Test
    void aQueryIsCancelledThoughOthersBlockTheWholePool() throws InterruptedException {
        use(Engine.builder().workers(1).blockingThreads(1));
        try (Query hog = engine().start(blockedIn("next", Blocking.INTERRUPTIBLY))) {
            entered.await();
            Query behind = engine().start(blockedIn("next", Blocking.INTERRUPTIBLY));
            behind.close();
            assertFails(ErrorCategory.CANCELLED, behind::toList);
            assertThat(hog.profile().state()).isEqualTo(QueryProfile.State.RUNNING);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"splits", "open", "pending", "next", "close"})
    void whatItThrowsReachesTheReaderAsItself(String call) {
        Error thrown = new LinkageError(call);
        Consumer<String> failIn = name -> {
            if (name.equals(call)) {
                throw thrown;
            }
        };
        Plan plan = scan(Blocking.INTERRUPTIBLY, () -> {
            failIn.accept("splits");
            return List.of(() -> {
                failIn.accept("open");
                return new SplitReader() {
                    @Override
                    public CompletionStage<?> pending() {
                        return call.equals("pending") ? CompletableFuture.failedFuture(thrown) : null;
                    }

                    @Override
                    public Batch next() {
                        failIn.accept("next");
                        return null;
                    }

                    @Override
                    public void close() {
                        failIn.accept("close");
                    }
                };
            });
        });
        assertThatThrownBy(() -> checked.rows(plan)).isSameAs(thrown);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void givesEveryRowOnce(int workers) {
        use(Engine.builder().workers(workers));
        Plan plan = scan(
                Blocking.UNINTERRUPTIBLY,
                () -> NumberSource.of(9, 300)
                        .splits(new ScanRequest(NumberSource.SCHEMA, NumberSource.SCHEMA, List.of(), 70)));
        assertSequence(plan.orderBy(asc("n")), NumberSource.rows(0, 2_700));
    }

    @Test
    void withoutWorkersACancelInterruptsTheCallThatTheReaderIsMaking() {
        Query query = use(Engine.builder().workers(0)).start(blockedIn("next", Blocking.INTERRUPTIBLY));
        CompletableFuture<?> cancelled = CompletableFuture.runAsync(() -> {
            awaitUntil(() -> entered.getCount() == 0);
            query.cancel();
        });
        assertFails(ErrorCategory.CANCELLED, query::toList);
        cancelled.join();
        assertThat(Thread.interrupted()).isFalse();
        assertThat(closes).hasValue(1);
    }

    @Test
    void aFutureOfABlockingSourceHoldsNoThreadAndDelaysNoCancel() throws InterruptedException {
        use(Engine.builder().workers(1).blockingThreads(1));
        Function<CompletableFuture<?>, Plan> after = future -> scan(
                Blocking.UNINTERRUPTIBLY,
                () -> List.of(() -> new SplitReader() {
                    private final SplitReader rows = HostSource.reading(NumberSource.batch(1), NumberSource.batch(2));

                    @Override
                    public CompletionStage<?> pending() {
                        entered.countDown();
                        return future;
                    }

                    @Override
                    public Batch next() {
                        return rows.next();
                    }
                }));
        try (Query waiting = engine().start(after.apply(new CompletableFuture<>()))) {
            entered.await();
            assertThat(checked.rows(after.apply(CompletableFuture.completedFuture(true))))
                    .containsExactly(row(1L), row(2L));
            assertThat(waiting.summary().state()).isEqualTo(QueryProfile.State.RUNNING);
        }
    }

    @ParameterizedTest
    @EnumSource(Blocking.class)
    void noSourceMayWaitForTheEngineThatWaitsForIt(Blocking blocking) {
        Runnable read = () -> checked.rows(scan(blocking, List::of));
        for (Runnable waiting : List.of(read, engine()::close)) {
            Plan plan = scan(blocking, () -> {
                waiting.run();
                return List.of();
            });
            assertThatThrownBy(() -> checked.rows(plan))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("from inside");
        }
        awaitUntil(() -> engine().monitor().runningQueries().isEmpty());
    }

    @Test
    void aSourceMayCloseItsOwnQuery() {
        CompletableFuture<Query> own = new CompletableFuture<>();
        own.complete(engine().start(scan(Blocking.UNINTERRUPTIBLY, () -> {
            own.join().close();
            return List.of();
        })));
        assertFails(ErrorCategory.CANCELLED, own.join()::toList);
    }
}
