package dev.anabranch.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.vector.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** An engine for one test. Closing it checks that no memory, disk space or worker is left. */
public final class CheckedEngine implements AutoCloseable {
    private final Engine engine;
    private final List<Thread> workers;

    public CheckedEngine(Engine.Builder builder) {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        engine = builder.build();
        workers = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().startsWith("anabranch"))
                .toList();
    }

    public static CheckedEngine withWorkers(int workers) {
        return new CheckedEngine(Engine.builder().workers(workers));
    }

    public Engine engine() {
        return engine;
    }

    public List<List<Object>> rows(Plan plan) {
        return rows(plan, QueryOptions.defaults());
    }

    public List<List<Object>> rows(Plan plan, QueryOptions options) {
        return run(plan, options).rows();
    }

    /** A finished query's rows and profile. */
    public record Result(List<List<Object>> rows, QueryProfile profile) {}

    public Result run(Plan plan, QueryOptions options) {
        try (Query query = engine.start(plan, options)) {
            return new Result(query.toList().stream().map(Row::values).toList(), query.profile());
        }
    }

    /** A row to compare with, which may hold nulls. */
    public static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    @Override
    public void close() {
        // Closing the engine would release what a query has leaked.
        long memory = engine.memoryInUse();
        long disk = engine.diskInUse();
        engine.close();
        assertThat(memory).as("memory left in use").isZero();
        assertThat(disk).as("disk left in use").isZero();
        assertThat(workers).as("workers left alive").noneMatch(Thread::isAlive);
    }
}
