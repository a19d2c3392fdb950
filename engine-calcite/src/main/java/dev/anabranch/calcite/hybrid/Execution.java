package dev.anabranch.calcite.hybrid;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.calcite.translate.Codec;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.profile.QueryProfile;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.agrona.CloseHelper;
import org.apache.calcite.DataContext;
import org.jspecify.annotations.Nullable;

/** The queries of one statement's latest execution. Any thread may cancel or end it. */
public final class Execution {
    private final Supplier<Engine> engine;
    private final AtomicBoolean cancelFlag;
    private final Set<RunningQuery> running = ConcurrentHashMap.newKeySet();
    private final Map<Fragment, Query> latest = Collections.synchronizedMap(new LinkedHashMap<>());
    private final Map<String, Integer> micros = new HashMap<>();
    private UnaryOperator<QueryOptions> options = UnaryOperator.identity();

    private OptionalLong deadlineNanos = OptionalLong.empty();

    /**
     * The executions of one statement, in turn.
     *
     * @param cancelFlag the flag by which Calcite's operators and tables learn that the statement was cancelled */
    public Execution(Supplier<Engine> engine, AtomicBoolean cancelFlag) {
        this.engine = engine;
        this.cancelFlag = cancelFlag;
    }

    public void setOptions(UnaryOperator<QueryOptions> change) {
        options = change;
    }

    /** Notes what a timestamp parameter, counted from 0, has beyond the milliseconds that Calcite is given. */
    public void setMicros(int parameter, int beyondMillis) {
        if (beyondMillis != 0) {
            micros.put("?" + parameter, beyondMillis);
        } else if (!micros.isEmpty()) {
            micros.remove("?" + parameter);
        }
    }

    public void clearMicros() {
        micros.clear();
    }

    /** The context with its timestamps as they were given. */
    DataContext withMicros(DataContext context) {
        if (micros.isEmpty()) {
            return context;
        }
        Map<String, Object> exact = new HashMap<>();
        micros.forEach((name, more) -> {
            if (context.get(name) instanceof Long millis) {
                exact.put(name, new Codec.FineTime(millis, more));
            }
        });
        return new WithStash(context, exact);
    }

    /** Forgets the execution before, and starts the clock if there is a timeout. */
    public void begin(int timeoutSeconds) {
        cancelFlag.set(false);
        latest.clear();

        deadlineNanos = timeoutSeconds > 0
                ? OptionalLong.of(
                        System.nanoTime() + Duration.ofSeconds(timeoutSeconds).toNanos())
                : OptionalLong.empty();
    }

    /** Throws if the execution was cancelled or has run out of time. */
    public void check() {
        if (cancelFlag.get()) {
            throw new QueryException(ErrorCategory.CANCELLED, "the statement was cancelled");
        } else if (deadlineNanos.isPresent() && timeLeft().isNegative()) {
            throw new QueryException(ErrorCategory.DEADLINE_EXCEEDED, "the statement ran past its timeout");
        }
    }

    private Duration timeLeft() {
        return Duration.ofNanos(deadlineNanos.orElseThrow() - System.nanoTime());
    }

    RunningQuery start(
            Fragment fragment, Plan plan, Map<String, @Nullable Object> values, @Nullable ReaderThread reader) {
        check();
        Engine on = engine.get();
        // A statement is admitted once, since the part that has a place may be waiting for this one.
        QueryOptions chosen =
                options.apply(running.isEmpty() ? on.options() : on.options().withoutAdmissionLimit());
        Query query = on.start(plan, values, deadlineNanos.isPresent() ? chosen.withDeadline(timeLeft()) : chosen);
        latest.put(fragment, query);
        RunningQuery rows = new RunningQuery(query, fragment.codecs(), reader, running::remove);
        running.add(rows);
        if (cancelFlag.get()) {
            rows.cancel();
        }
        return rows;
    }

    /** For each fragment, the profile of its latest query. */
    public List<QueryProfile> profiles() {
        return queries().stream().map(Query::profile).toList();
    }

    /** For each fragment, its latest query. */
    public List<Query> queries() {
        return List.copyOf(latest.values());
    }

    public void cancel() {
        cancelFlag.set(true);
        running.forEach(RunningQuery::cancel);
    }

    /** Closes the queries that are still open, since not all of Calcite's operators close their inputs. */
    public void end() {
        running.forEach(RunningQuery::cancel);
        CloseHelper.closeAll(List.copyOf(running));
    }
}
