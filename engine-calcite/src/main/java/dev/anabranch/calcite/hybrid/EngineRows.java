package dev.anabranch.calcite.hybrid;

import dev.anabranch.Plan;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.function.Function0;
import org.jspecify.annotations.Nullable;

/** A fragment's result in one execution. Each reading of it is a query. */
public final class EngineRows extends AbstractEnumerable<Object> {
    private final Fragment fragment;
    private final Execution execution;
    private final DataContext context;
    private final Function0<?>[] inputs;

    EngineRows(Fragment fragment, Execution execution, DataContext context, Function0<?>[] inputs) {
        this.fragment = fragment;
        this.execution = execution;
        this.context = execution.withMicros(context);
        this.inputs = inputs;
    }

    /** Starts a query for at most so many rows, or for all if that is 0. */
    public RunningQuery start(long maxRows) {
        ReaderThread reader = inputs.length == 0 ? null : new ReaderThread();
        Optional<Map<String, @Nullable Object>> values = fragment.templateValues(context);
        Plan plan = values.isPresent()
                ? fragment.template().orElseThrow()
                : fragment.planFor(context, index -> () -> (Enumerable<?>) inputs[index].apply(), reader);
        return execution.start(fragment, maxRows > 0 ? plan.limit(maxRows) : plan, values.orElse(Map.of()), reader);
    }

    @Override
    public Enumerator<Object> enumerator() {
        return new RowEnumerator<>(() -> start(0), rows -> rows.columnCount() == 1 ? rows.get(0) : rows.toArray());
    }
}
