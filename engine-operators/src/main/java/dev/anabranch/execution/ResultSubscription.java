package dev.anabranch.execution;

import dev.anabranch.recording.HostFaults;
import dev.anabranch.schedule.Threads;
import dev.anabranch.vector.Batch;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends a query's result to a subscriber as it asks for it. No thread waits meanwhile: each piece of news has an
 * executor run {@link #drain}, one at a time. It holds one batch ahead of demand, so that it can signal the end unasked.
 */
public final class ResultSubscription<T> implements Flow.Subscription {
    /** After this long, a subscriber gives up its thread at the next batch, so that a slow one starves no other task. */
    private static final long TURN_NANOS = 10_000_000;

    private final QueryRun query;
    private final Function<Batch, Iterator<T>> itemsOf;
    private final @Nullable Executor executor;
    private final AtomicLong demand = new AtomicLong();

    /** The news that {@link #drain} has not answered; whoever raises it from 0 has it run. */
    private final AtomicInteger news = new AtomicInteger(1);

    private volatile boolean cancelled;
    private volatile @Nullable Throwable refusal;

    /** Null after the last signal. */
    private Flow.@Nullable Subscriber<? super T> subscriber;

    private Iterator<T> items = Collections.emptyIterator();
    private boolean isNewBatch;

    private ResultSubscription(QueryRun query, Function<Batch, Iterator<T>> itemsOf, @Nullable Executor executor) {
        this.query = query;
        this.itemsOf = itemsOf;
        this.executor = executor;
    }

    /** With no executor, signals come from the engine's pool for blocking work, or with no workers from the caller. */
    public static <T> void subscribe(
            QueryRun query,
            Function<Batch, Iterator<T>> itemsOf,
            @Nullable Executor executor,
            Flow.Subscriber<? super T> subscriber) {
        ResultSubscription<T> subscription = new ResultSubscription<>(query, itemsOf, executor);
        subscription.subscriber = subscriber;
        query.reader().onNews(subscription::signal);
        subscription.tell(() -> subscriber.onSubscribe(subscription));
        subscription.dispatch();
    }

    /** Tells a subscriber why it gets nothing. */
    public static void refuse(Flow.Subscriber<?> subscriber, Throwable why) {
        subscriber.onSubscribe(new Flow.Subscription() {
            @Override
            public void request(long count) {}

            @Override
            public void cancel() {}
        });
        subscriber.onError(why);
    }

    @Override
    public void request(long count) {
        if (count <= 0) {
            refusal = new IllegalArgumentException("a subscriber must request a positive number, not " + count);
        } else {
            demand.accumulateAndGet(count, (before, more) -> before + Math.min(more, Long.MAX_VALUE - before));
        }
        signal();
    }

    @Override
    public void cancel() {
        cancelled = true;
        query.cancel("the subscription was cancelled");
        signal();
    }

    private void signal() {
        if (news.getAndIncrement() == 0) {
            dispatch();
        }
    }

    private void dispatch() {
        if (executor == null && query.resources.workers().count() == 0) {
            drain(Long.MAX_VALUE);
            return;
        }
        Threads threads = query.resources.threads();
        Runnable turn = () -> drain(TURN_NANOS);
        try {
            if (executor != null) {
                threads.handOff(executor, turn);
            } else {
                threads.blocking().execute(turn);
            }
        } catch (RuntimeException | Error noThread) {
            refusal = noThread;
            drain(Long.MAX_VALUE);
        }
    }

    private void drain(long turnNanos) {
        long since = query.resources.clock().getAsLong();
        for (int answered = news.get(); answered > 0; answered = news.addAndGet(-answered)) {
            while (subscriber != null && advance(subscriber)) {
                if (isNewBatch && query.resources.clock().getAsLong() - since >= turnNanos) {
                    // The news stays unanswered, so nobody else dispatches.
                    dispatch();
                    return;
                }
            }
        }
    }

    /** Returns false if nothing can be done before more news. */
    private boolean advance(Flow.Subscriber<? super T> to) {
        Throwable refused = refusal;
        if (cancelled || refused != null) {
            end(refused == null || cancelled ? () -> {} : () -> to.onError(refused));
            return false;
        }
        try {
            isNewBatch = !items.hasNext() || query.isStopping();
            return isNewBatch ? fetch(to) : send(to);
        } catch (Throwable failure) {
            end(() -> to.onError(failure));
            return false;
        }
    }

    private boolean send(Flow.Subscriber<? super T> to) {
        if (demand.get() == 0) {
            return false;
        }
        demand.decrementAndGet();
        T item = items.next();
        tell(() -> to.onNext(item));
        return true;
    }

    private boolean fetch(Flow.Subscriber<? super T> to) {
        items = Collections.emptyIterator();
        Batch batch = query.resources.workers().count() == 0
                        && !query.resources.scheduler().isInsideLane()
                ? query.reader().next()
                : query.reader().poll();
        if (batch != null) {
            items = itemsOf.apply(batch);
        } else if (query.reader().isDrained()) {
            end(to::onComplete);
        }
        return batch != null;
    }

    private void end(Runnable lastSignal) {
        subscriber = null;
        items = Collections.emptyIterator();
        query.abandon("the subscription was cancelled");
        tell(lastSignal);
    }

    /** A subscriber that throws has broken its contract, and counts as having cancelled. */
    private void tell(Runnable signal) {
        try {
            signal.run();
        } catch (Throwable thrown) {
            cancelled = true;
            HostFaults.warn("a subscriber, whose query is now cancelled,", thrown);
        }
    }
}
