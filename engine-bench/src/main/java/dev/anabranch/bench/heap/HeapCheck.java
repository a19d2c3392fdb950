package dev.anabranch.bench.heap;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.profile.NodeProfile;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs large queries with default settings, alone and then all at once, and measures the heap that is live meanwhile. */
public final class HeapCheck {
    private static final String ALL_AT_ONCE = "all-at-once";
    private static final long SOURCE_BYTES = 2_500_000_000L;
    private static final long MILLIS_BETWEEN_SAMPLES = 500;
    private static final int SAMPLES_PER_NOTE = 10;

    /** The working buffers that are not charged, as {@code docs/memory.md} states them. */
    private static final long OVERHEAD_PER_LANE = 4 << 20;

    private final Options options;
    private final PrintStream out;
    private final Checks checks = new Checks();
    private double worstUse;
    private int wrong;

    public HeapCheck(Options options, PrintStream out) {
        this.options = options;
        this.out = out;
    }

    /** Returns whether every answer was right and the heap stayed within its bound. */
    public boolean run() throws InterruptedException, ExecutionException {
        ShuffledRows table = new ShuffledRows((long) (options.scale(1) * (double) SOURCE_BYTES), options.seed());
        List<LargeQuery> all = LargeQuery.all(table);
        Map<String, Supplier<List<LargeQuery>>> named = new LinkedHashMap<>();
        all.forEach(query -> named.put(query.name(), () -> List.of(query)));
        named.put(ALL_AT_ONCE, () -> all);
        List<List<LargeQuery>> rounds = options.select(named);
        try (Engine engine = options.newEngine()) {
            long idleBytes = liveHeap();
            out.printf(
                    Locale.ROOT,
                    "source %,d MB, heap %d MiB, budget %d MiB; live heap is counted above the idle %d MiB%n",
                    table.rows * ShuffledRows.ROW_BYTES / 1_000_000,
                    Runtime.getRuntime().maxMemory() >> 20,
                    engine.memoryBudget() >> 20,
                    idleBytes >> 20);
            out.printf(Locale.ROOT, "%-12s %8s %11s %9s %10s%n", "", "seconds", "spilled MB", "live MiB", "bound MiB");
            for (List<LargeQuery> round : rounds) {
                measure(round.size() == 1 ? round.get(0).name() : ALL_AT_ONCE, round, engine, idleBytes);
            }
            boolean isRight = checks.report(engine, out);
            out.printf(Locale.ROOT, "wrong=%d heap_of_bound=%.2f%n", wrong, worstUse);
            return isRight && worstUse <= 1;
        }
    }

    private void measure(String name, List<LargeQuery> queries, Engine engine, long idleBytes)
            throws InterruptedException, ExecutionException {
        ExecutorService readers = Executors.newCachedThreadPool();
        long start = System.nanoTime();
        List<CompletableFuture<Long>> spilled = queries.stream()
                .map(query -> CompletableFuture.supplyAsync(() -> read(query, engine), readers))
                .toList();
        readers.shutdown();
        long live = 0;
        int samples = 0;
        do {
            live = Math.max(live, liveHeap() - idleBytes);
            if (++samples % SAMPLES_PER_NOTE == 0) {
                long running = spilled.stream().filter(each -> !each.isDone()).count();
                System.err.printf(
                        Locale.ROOT,
                        "%s: %d running, %,d MB of spill files%n",
                        name,
                        running,
                        engine.diskInUse() / 1_000_000);
            }
        } while (!readers.awaitTermination(MILLIS_BETWEEN_SAMPLES, TimeUnit.MILLISECONDS));
        double seconds = (double) (System.nanoTime() - start) / 1e9;
        long spilledBytes = 0;
        for (CompletableFuture<Long> bytes : spilled) {
            spilledBytes += bytes.get();
        }
        long bound = engine.memoryBudget() * 6 / 5 + OVERHEAD_PER_LANE * options.workers() * queries.size();
        worstUse = Math.max(worstUse, (double) live / (double) bound);
        out.printf(
                Locale.ROOT,
                "%-12s %8.1f %,11d %9d %10d%n",
                name,
                seconds,
                spilledBytes / 1_000_000,
                live >> 20,
                bound >> 20);
    }

    /** Returns the bytes that it spilled. */
    private long read(LargeQuery large, Engine engine) {
        try (Query query = engine.start(large.plan())) {
            large.fault(query).ifPresent(fault -> report(large, fault));
            return query.profile().nodes().stream()
                    .mapToLong(NodeProfile::spilledBytes)
                    .sum();
        }
    }

    private synchronized void report(LargeQuery query, String fault) {
        wrong++;
        checks.wrongAnswer(query.name(), fault);
    }

    /** What a full collection leaves, without what has been allocated since. */
    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .map(MemoryPoolMXBean::getCollectionUsage)
                .mapToLong(usage -> usage == null ? 0 : usage.getUsed())
                .sum();
    }
}
