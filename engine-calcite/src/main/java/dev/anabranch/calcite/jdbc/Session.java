package dev.anabranch.calcite.jdbc;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.calcite.hybrid.Execution;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.profile.QuerySummary;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.CloseHelper;
import org.apache.calcite.DataContext;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.NoSuchStatementException;
import org.jspecify.annotations.Nullable;

/** One connection's engine, and the executions of its statements. */
final class Session {
    /** Calcite gives each statement a flag, which is all of the statement that reaches the code that runs. */
    private final Map<AtomicBoolean, Execution> executions = new ConcurrentHashMap<>();

    private final Map<AvaticaStatement, AtomicBoolean> flags = new ConcurrentHashMap<>();
    private @Nullable Engine engine;
    private @Nullable Meta meta;
    private boolean isClosed;

    Session(@Nullable Engine hostEngine) {
        engine = hostEngine;
    }

    /** What runs the connection's statements, which Calcite makes along with the connection. */
    Meta meta() {
        return Objects.requireNonNull(meta);
    }

    void setMeta(Meta made) {
        meta = made;
    }

    synchronized Engine engine() {
        if (isClosed) {
            throw new QueryException(ErrorCategory.CANCELLED, "the connection was closed");
        } else if (engine == null) {
            engine = SharedEngine.use(this);
        }
        return engine;
    }

    /** Calcite's own uses of a statement, such as for a view's macro, may have no flag. */
    Execution executionOf(DataContext context) {
        AtomicBoolean flag = DataContext.Variable.CANCEL_FLAG.get(context);
        return flag == null ? new Execution(this::engine, new AtomicBoolean()) : executionOf(flag);
    }

    Execution executionOf(AvaticaStatement statement) throws SQLException {
        try {
            AtomicBoolean flag = statement.connection.getCancelFlag(statement.handle);
            flags.put(statement, flag);
            return executionOf(flag);
        } catch (NoSuchStatementException e) {
            throw new SQLException("Statement closed", e);
        }
    }

    private Execution executionOf(AtomicBoolean flag) {
        return executions.computeIfAbsent(flag, any -> new Execution(this::engine, flag));
    }

    /** The latest queries of the statements that are open. */
    List<QuerySummary> queries() {
        return executions.values().stream()
                .flatMap(execution -> execution.queries().stream())
                .map(Query::summary)
                .toList();
    }

    void closed(AvaticaStatement statement) {
        AtomicBoolean flag = flags.remove(statement);
        Execution execution = flag == null ? null : executions.remove(flag);
        if (execution != null) {
            // Another thread may be about to start one of its queries.
            execution.cancel();
            execution.end();
        }
    }

    void close() {
        synchronized (this) {
            isClosed = true;
        }
        try {
            executions.values().forEach(Execution::cancel);
            CloseHelper.closeAll(executions.values().stream()
                    .<AutoCloseable>map(each -> each::end)
                    .toList());
        } finally {
            SharedEngine.release(this);
        }
    }
}
