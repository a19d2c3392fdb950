package dev.anabranch.bench.mixed;

/** One thread's way to run one query again and again, on either engine. */
@FunctionalInterface
interface Client {
    void run() throws Exception;

    default double timeMillis() throws Exception {
        long before = System.nanoTime();
        run();
        return (double) (System.nanoTime() - before) / 1e6;
    }
}
