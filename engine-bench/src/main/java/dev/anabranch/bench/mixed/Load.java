package dev.anabranch.bench.mixed;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Clients that each loop a query on a thread of their own until they are closed or have done their rounds. */
final class Load implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> loops = new ArrayList<>();
    private volatile boolean closed;

    /** Each starts {@code gapNanos} after the one before. */
    Load(List<Client> clients, long rounds, long gapNanos) throws InterruptedException {
        for (Client client : clients) {
            loops.add(threads.submit(() -> {
                for (long round = 0; round < rounds && !closed; round++) {
                    client.run();
                }
                return null;
            }));
            TimeUnit.NANOSECONDS.sleep(gapNanos);
        }
        threads.shutdown();
    }

    void awaitRounds() throws ExecutionException {
        try {
            for (Future<?> loop : loops) {
                loop.get();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ExecutionException(e);
        }
    }

    @Override
    public void close() throws ExecutionException {
        closed = true;
        awaitRounds();
    }
}
