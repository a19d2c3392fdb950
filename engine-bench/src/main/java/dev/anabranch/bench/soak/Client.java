package dev.anabranch.bench.soak;

import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.bench.random.Hazards;
import dev.anabranch.bench.random.RandomQuery;
import dev.anabranch.bench.random.RandomSettings;
import dev.anabranch.bench.random.RandomTable;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.source.Blocking;
import dev.anabranch.vector.Row;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One thread's work: it draws a query, and runs it several times on any of the engines, each time disturbed anew. */
final class Client {
    private static final int RUNS_PER_QUERY = 6;
    private static final int MOST_MICROS_TO_WAIT = 30_000;

    private enum Disturbance {
        NONE,
        SLOW_SOURCES,
        FAILING_SOURCE,
        CANCEL,
        DEADLINE,
        READER_LEAVES
    }

    private final List<Site> sites;
    private final ScheduledExecutorService timer;
    private final Executor subscribers;
    private final Tally tally;
    private volatile Supplier<String> doing = () -> "nothing";

    Client(List<Site> sites, ScheduledExecutorService timer, Executor subscribers, Tally tally) {
        this.subscribers = subscribers;
        this.sites = sites;
        this.timer = timer;
        this.tally = tally;
    }

    /** What it is doing, for the report of a hang. */
    String describe() {
        return doing.get();
    }

    void runQuery(long seed, List<RandomTable> tables, boolean large) {
        Dice dice = new Dice(seed);
        Hazards hazards = new Hazards(dice.oneIn(4) ? dice.pick(List.of(Blocking.values())) : Blocking.NEVER);
        doing = () -> "drawing query " + seed;
        try {
            RandomQuery.Solved solved = RandomQuery.solved(dice, tables, hazards);
            for (int i = 0; i < RUNS_PER_QUERY; i++) {
                hazards.calmDown();
                new Run(seed, solved, hazards, dice, large).run();
            }
        } catch (RuntimeException | AssertionError e) {
            tally.report(Outcome.WRONG, "query " + seed + " threw " + Hazards.traceOf(e));
        }
        doing = () -> "nothing";
    }

    private final class Run {
        private final RandomQuery.Solved solved;
        private final Hazards hazards;
        private final Dice dice;
        private final Site site;
        private final RandomSettings settings;
        private final Reading reading;
        private final Disturbance disturbance;
        private final int rowsWanted;
        private final String name;
        private final List<Row> rows = new ArrayList<>();
        private String profile = "";

        Run(long seed, RandomQuery.Solved solved, Hazards hazards, Dice dice, boolean large) {
            this.solved = solved;
            this.hazards = hazards;
            this.dice = dice;
            site = dice.pick(sites);
            settings = RandomSettings.draw(dice, large);
            reading = dice.pick(List.of(Reading.values()));
            disturbance = dice.oneIn(3) ? Disturbance.NONE : dice.pick(List.of(Disturbance.values()));
            rowsWanted = disturbance == Disturbance.READER_LEAVES ? dice.upTo(2_000) : Integer.MAX_VALUE;
            name = "query " + seed + " on " + site + " (" + reading + ", " + disturbance + ", " + hazards.blocking()
                    + ")";
        }

        void run() {
            try (Site.Visit visit = site.enter(settings.floor())) {
                Throwable failure = read();
                String fault = solved.answer().faultIn(rows, failure == null && rows.size() < rowsWanted);
                Outcome outcome =
                        fault != null ? Outcome.WRONG : failure == null ? judgeSuccess() : judge(failure, visit);
                if (outcome == Outcome.WRONG) {
                    String what =
                            fault != null ? fault : failure == null ? "a fault was lost" : Hazards.traceOf(failure);
                    tally.report(outcome, name + ": " + what + "\n" + profile);
                } else if (hazards.openHandles() != 0) {
                    tally.report(Outcome.LEAK, name + " left " + hazards.openHandles() + " readers open\n" + profile);
                } else {
                    tally.add(outcome);
                }
            }
        }

        /** Starts, reads and closes the query, and returns what it threw. */
        private @Nullable Throwable read() {
            QueryOptions options = settings.options().withWeight(dice.upTo(10));
            switch (disturbance) {
                case Disturbance.DEADLINE ->
                    options = options.withDeadline(Duration.of(dice.upTo(MOST_MICROS_TO_WAIT), ChronoUnit.MICROS));
                case Disturbance.FAILING_SOURCE -> hazards.failSourceCall(dice);
                case Disturbance.SLOW_SOURCES -> {
                    AtomicInteger calls = new AtomicInteger();
                    hazards.delayBy(() ->
                            calls.incrementAndGet() % 5 == 0 ? CompletableFuture.runAsync(() -> {}, timer) : null);
                }
                default -> {}
            }
            try (Query query = solved.query().start(site.engine(), options)) {
                doing = () -> name + "\n" + String.join("\n", query.describeWaits()) + "\n" + query.profile();
                if (disturbance == Disturbance.CANCEL) {
                    Future<?> _ = timer.schedule(query::cancel, dice.upTo(MOST_MICROS_TO_WAIT), TimeUnit.MICROSECONDS);
                }
                try {
                    reading.read(query, subscribers, row -> rows.add(row) && rows.size() < rowsWanted);
                } finally {
                    profile = query.profile().toString();
                    if (query.profile().spilledPages() > 0) {
                        tally.addSpill();
                    }
                }
                return null;
            } catch (Throwable thrown) {
                return thrown;
            }
        }

        /** A blocking call whose rows are no longer needed may throw unheard. */
        private Outcome judgeSuccess() {
            if (hazards.hasStruck() && hazards.blocking() == Blocking.NEVER) {
                return Outcome.WRONG;
            }
            return rows.size() < rowsWanted ? Outcome.ANSWERED : Outcome.STOPPED;
        }

        private Outcome judge(Throwable failure, Site.Visit visit) {
            if (hazards.explains(failure) || visit.explainsFault(failure)) {
                return Outcome.FAILED;
            } else if (settings.explain(failure) || visit.explainsRefusal(failure)) {
                return Outcome.REFUSED;
            }
            boolean wasStopped = (disturbance == Disturbance.CANCEL && Hazards.isOf(ErrorCategory.CANCELLED, failure))
                    || (disturbance == Disturbance.DEADLINE && Hazards.isOf(ErrorCategory.DEADLINE_EXCEEDED, failure));
            return wasStopped ? Outcome.STOPPED : Outcome.WRONG;
        }
    }
}
