package dev.anabranch.testing;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.sample.FormGenerator;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One query in one mode, on an engine of its own that has no workers and makes every choice from one seed. */
final class Run {
    /** Ends a query in which a fault has been noted, or which is made to fail. */
    private static final class Stop extends RuntimeException {
        private static final long serialVersionUID = 1;

        Stop() {
            super("the test kit stopped the query", null, false, false);
        }
    }

    /** Steps and emitted rows that one lane of an operator is allowed, and more for each row that the check was given. */
    private static final long BASE_WORK = 50_000;

    private static final long WORK_PER_ROW = 200;

    final Mode mode;
    final Random random;
    final FormGenerator forms;
    final long mostWork;
    private final Subject subject;
    private final Settings settings;
    private final Stop stop = new Stop();
    private final List<WatchedFactory> watched = new ArrayList<>();
    private final Queue<CompletableFuture<Boolean>> delays = new ArrayDeque<>();
    private final List<List<@Nullable Object>> rows = new ArrayList<>();
    private @Nullable Query query;
    private @Nullable Fault fault;
    private long nanos;
    private int steps;

    /** When the calling thread found nothing to run, in real time; null while lanes run. */
    private @Nullable Long idleSince;

    Run(Subject subject, Mode mode, Settings settings, long rowsGiven) {
        this.subject = subject;
        this.mode = mode;
        this.settings = settings;
        random = new Random(new SplittableRandom(31 * settings.seed + mode.variant).nextLong());
        forms = new FormGenerator(mode.form, random);
        mostWork = BASE_WORK + WORK_PER_ROW * rowsGiven;
    }

    /** Runs the query to its end, and gives the first fault other than wrong rows. */
    @Nullable
    Fault execute(List<Rows> inputs) {
        settings.preparations.forEach(Runnable::run);
        long[] counts = settings.resources.stream()
                .mapToLong(each -> each.count().getAsLong())
                .toArray();
        Plan plan = subject.plan()
                .apply(IntStream.range(0, inputs.size())
                        .mapToObj(i -> Feed.scan(inputs.get(i), i, this))
                        .toList());
        try (Engine engine = newEngine()) {
            read(engine, plan);
            if (engine.memoryInUse() != 0 || engine.diskInUse() != 0) {
                note("leaked " + engine.memoryInUse() + " bytes of memory and " + engine.diskInUse()
                        + " of spill files past the end of its query");
            }
        }
        for (int i = 0; i < counts.length; i++) {
            Settings.Resource resource = settings.resources.get(i);
            long count = resource.count().getAsLong();
            if (count != counts[i]) {
                note("leaked " + resource.what() + ": there were " + counts[i] + " before the run and " + count
                        + " after it");
            }
        }
        if (fault == null && !mode.hasFault()) {
            watched.forEach(WatchedFactory::checkClaims);
        }
        return fault;
    }

    List<List<@Nullable Object>> rows() {
        return rows;
    }

    int steps() {
        return steps;
    }

    private Engine newEngine() {
        return Engine.builder()
                .workers(0)
                .slice(Duration.ZERO)
                .seed(random.nextLong())
                .clock(() -> nanos += 1000)
                .laneChooser(this::chooseLane)
                .whenIdle(this::idle)
                .build();
    }

    private void read(Engine engine, Plan plan) {
        QueryOptions options = engine.options()
                .withForcedLanes(mode.lanes)
                .withBatchRows(mode.batchRows)
                .withInterceptor(this::start)
                .withFusionAfter(mode.isFused ? 0 : Long.MAX_VALUE);
        try (Query started = engine.start(plan, options)) {
            query = started;
            started.batches().forEach(batch -> rows.addAll(FormGenerator.rowsOf(batch)));
            if (mode.hasFault() && steps > Math.max(mode.cancelStep, mode.failStep)) {
                note("ended as a success although it was stopped");
            }
        } catch (Stop expected) {
            // Either its fault has been noted, or it is the failure that this mode causes.
        } catch (Throwable thrown) {
            boolean isOurCancel = mode.cancelStep != Mode.NEVER
                    && thrown instanceof QueryException error
                    && error.category() == ErrorCategory.CANCELLED;
            if (!isOurCancel) {
                note(new Fault(subject.name(), "threw " + thrown, thrown));
            }
        }
    }

    private OperatorFactory start(OperatorDefinition definition, int inputCount, OperatorContext context) {
        if (!subject.watches(definition)) {
            return definition.start(context);
        }
        WatchedFactory factory =
                new WatchedFactory(this, definition, inputCount, context, subject.isUnderTest(definition));
        watched.add(factory);
        return factory;
    }

    private int chooseLane(int runnable) {
        idleSince = null;
        return random.nextInt(mode.switchesLaneOneIn) == 0 ? random.nextInt(runnable) : runnable - 1;
    }

    CompletionStage<?> whenNothingElseCanRun() {
        CompletableFuture<Boolean> delay = new CompletableFuture<>();
        delays.add(delay);
        return delay;
    }

    /** Only another thread could wake a lane now, and whether one ever will can be told only by waiting. */
    private boolean idle() {
        CompletableFuture<Boolean> delay = delays.poll();
        if (delay != null) {
            return delay.complete(true);
        }
        long now = System.nanoTime();
        idleSince = idleSince == null ? now : idleSince;
        if (now - idleSince >= TimeUnit.NANOSECONDS.convert(settings.patience)) {
            Query stuck = Objects.requireNonNull(query);
            note("waited for something that did not come within " + settings.patience + "\n    "
                    + String.join("\n    ", stuck.describeWaits()));
            stuck.close();
        }
        LockSupport.parkNanos(50_000);
        return true;
    }

    /** Counts a watched step, and causes the mode's fault if it is due. */
    void beforeStep() {
        int step = steps++;
        if (step == mode.failStep) {
            throw stop;
        } else if (step == mode.cancelStep) {
            Objects.requireNonNull(query).close();
        }
    }

    /** Whether to take this chance to spill. */
    boolean spillsNow() {
        return mode.spillsOneIn != Mode.NEVER && random.nextInt(mode.spillsOneIn) == 0;
    }

    /** Has every operator spill what its lanes share, as the engine may between any two steps. */
    void spillSharedState() {
        for (int i = 0; i < watched.size(); i++) {
            watched.get(i).spillShared();
        }
    }

    private void note(String what) {
        note(new Fault(subject.name(), what, null));
    }

    /** Keeps a fault if it is the first, since an operator might swallow an exception and the engine drops late ones. */
    void note(Fault found) {
        fault = fault == null ? found : fault;
    }

    /** Notes a fault, and gives the exception that ends the query. */
    RuntimeException stop(Fault found) {
        note(found);
        return stop;
    }
}
