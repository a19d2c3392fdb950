package dev.anabranch.execution;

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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a query's result to a subscriber as it asks for it. No thread waits meanwhile: each piece of news has an
 * executor run {@link #drain}, one at a time. It holds one batch ahead of demand, so that it can signal the end unasked.
 */
public final class ResultSubscription<T> implements Flow.Subscription {
    private static final Logger LOG = LoggerFactory.getLogger(ResultSubscription.class);

    private final QueryRun query;
    private final Function<Batch, Iterator<T>> itemsOf;
    private final @Nullable Executor executor;
    private final AtomicLong demand = new AtomicLong();

    /** The news that {@link #drain} has not answered; whoever raises it from 0 has it run. */
    private final AtomicInteger news = new AtomicInteger(1);

    private volatile boolean cancelled;
    private volatile @Nullable Throwable misuse;

    /** Null after the last signal. */
    private Flow.@Nullable Subscriber<? super T> subscriber;

    private Iterator<T> items = Collections.emptyIterator();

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
            misuse = new IllegalArgumentException("a subscriber must request a positive number, not " + count);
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
        Threads threads = query.resources.threads();
        if (executor != null) {
            threads.handOff(executor, this::drain);
        } else if (query.resources.workers().count() > 0) {
            threads.blocking().execute(this::drain);
        } else {
            drain();
        }
    }

    private void drain() {
        for (int answered = news.get(); answered > 0; answered = news.addAndGet(-answered)) {
            boolean goesOn = true;
            while (goesOn && subscriber != null) {
                goesOn = advance(subscriber);
            }
        }
    }

    /** Returns false if nothing can be done before more news. */
    private boolean advance(Flow.Subscriber<? super T> to) {
        Throwable refusal = misuse;
        if (cancelled || refusal != null) {
            end(refusal == null || cancelled ? () -> {} : () -> to.onError(refusal));
            return false;
        } else if (items.hasNext() && !query.isStopping()) {
            if (demand.get() == 0) {
                return false;
            }
            demand.decrementAndGet();
            tell(() -> to.onNext(items.next()));
            return true;
        }
        items = Collections.emptyIterator();
        Batch batch;
        try {
            batch = query.resources.workers().count() == 0
                            && !query.resources.scheduler().isInsideLane()
                    ? query.reader().next()
                    : query.reader().poll();
        } catch (Throwable failure) {
            end(() -> to.onError(failure));
            return false;
        }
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
            LOG.warn("a subscriber threw, so its query is cancelled", thrown);
        }
    }
}
