package dev.anabranch.bench.soak;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.random.RandomTable;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code soak} command. */
public final class Soak {
    private static final int DEFAULT_SECONDS = 60;
    private static final int CLIENTS = 6;
    private static final int QUERIES_PER_TABLES = 8;
    private static final int STIR_MILLIS = 5;
    private static final Duration HANG = Duration.ofSeconds(90);

    /** What the bounded cache of generated loops and the JVM's own caches may add to the heap. */
    private static final long HEAP_ALLOWANCE = 32L << 20;

    private final Options options;
    private final Tally tally;
    private final AtomicLong nextSeed;

    public Soak(Options options, PrintStream out) {
        this.options = options;
        tally = new Tally(out);
        nextSeed = new AtomicLong(options.seed());
    }

    /** Returns whether every query ended clean and nothing leaked. */
    public boolean run() throws IOException, InterruptedException {
        Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
        long heapBefore = liveHeap();
        Path directory = Files.createTempDirectory("soak");
        int workers = options.workers();
        ExecutorService hostPool = Executors.newFixedThreadPool(workers, Soak::daemon);
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Soak::daemon);
        ExecutorService subscribers = Executors.newCachedThreadPool(Soak::daemon);
        List<Site> sites = List.of(
                new Site("its own workers", Engine.builder().workers(workers), directory, false),
                new Site("a host's executor", Engine.builder().workers(workers).executor(hostPool), directory, true),
                new Site("the readers' threads", Engine.builder().workers(0), directory, false));
        boolean finished = runClients(sites, () -> new Client(sites, timer, subscribers, tally));
        if (finished) {
            sites.forEach(site -> site.checkIdle(tally));
            long grown = liveHeap() - heapBefore;
            leakIf(grown > HEAP_ALLOWANCE, "the heap has grown by " + grown + " bytes");
            sites.forEach(Site::close);
            leakIf(sites.stream().anyMatch(site -> site.openFiles() != 0), "a spill file is still open");
            leakIf(!directory.toFile().delete(), "there are files in " + directory);
        }
        List.of(hostPool, timer, subscribers).forEach(ExecutorService::shutdownNow);
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            boolean isEngines = thread.getName().startsWith("anabranch") && !threadsBefore.contains(thread);
            leakIf(finished && isEngines, thread + " is still running");
        }
        return tally.finish();
    }

    /** Stirs the engines while the clients work, and returns whether all of those came back. */
    private boolean runClients(List<Site> sites, Supplier<Client> newClient) throws InterruptedException {
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(options.seconds(DEFAULT_SECONDS));
        CountDownLatch done = new CountDownLatch(CLIENTS);
        List<Client> clients = Stream.generate(newClient).limit(CLIENTS).toList();
        for (Client client : clients) {
            boolean large = clients.indexOf(client) % 2 == 0;
            daemon(() -> {
                        work(client, large, end);
                        done.countDown();
                    })
                    .start();
        }
        Dice dice = new Dice(options.seed());
        while (!done.await(STIR_MILLIS, TimeUnit.MILLISECONDS)) {
            dice.pick(sites).stir(dice);
            if (System.nanoTime() - end > HANG.toNanos()) {
                tally.report(
                        Outcome.WRONG,
                        clients.stream()
                                .map(Client::describe)
                                .collect(Collectors.joining("\n", "clients hang:\n", "")));
                return false;
            }
        }
        return true;
    }

    private void work(Client client, boolean large, long end) {
        do {
            long first = nextSeed.getAndAdd(QUERIES_PER_TABLES);
            List<RandomTable> tables = RandomTable.some(new Dice(~first), large);
            for (int i = 0; i < QUERIES_PER_TABLES && (i == 0 || System.nanoTime() - end < 0); i++) {
                client.runQuery(first + i, tables, large);
            }
        } while (System.nanoTime() - end < 0);
    }

    private void leakIf(boolean leaks, String what) {
        if (leaks) {
            tally.report(Outcome.LEAK, what);
        }
    }

    private static long liveHeap() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "soak");
        thread.setDaemon(true);
        return thread;
    }
}
