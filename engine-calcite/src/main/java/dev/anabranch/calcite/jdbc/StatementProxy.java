package dev.anabranch.calcite.jdbc;

import dev.anabranch.QueryOptions;
import dev.anabranch.calcite.AnabranchStatement;
import dev.anabranch.calcite.hybrid.Execution;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.calcite.avatica.AvaticaStatement;
import org.jspecify.annotations.Nullable;

/** A statement, which begins an {@link Execution} each time that it is executed. */
final class StatementProxy extends JdbcProxy {
    private final AvaticaStatement statement;
    private final Connection connection;
    private final Execution execution;

    private StatementProxy(AvaticaStatement statement, Connection connection, Execution execution) {
        super(statement);
        this.statement = statement;
        this.connection = connection;
        this.execution = execution;
    }

    static Statement of(AvaticaStatement statement, Connection connection, Execution execution) {
        Class<? extends Statement> kind =
                statement instanceof PreparedStatement ? PreparedStatement.class : Statement.class;
        return new StatementProxy(statement, connection, execution).proxy(kind, AnabranchStatement.class);
    }

    @Override
    @SuppressWarnings("unchecked") // The parameter of setOptions.
    @Nullable
    Object call(Object proxy, Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "getConnection" -> {
                return connection;
            }
            case "profiles" -> {
                return execution.profiles();
            }
            case "setOptions" ->
                execution.setOptions(Objects.requireNonNull((UnaryOperator<QueryOptions>) arguments[0]));
            case "cancel" -> {
                // Calcite's own waits for a lock that a prepared update holds while it runs.
                execution.cancel();
                return statement.isClosed() ? pass(method, arguments) : null;
            }
            case "addBatch" -> {
                // Its entries keep only what Avatica has of their values.
                execution.clearMicros();
                return pass(method, arguments);
            }
            default -> {
                if (TimeParameters.isSetter(method)) {
                    set(method, arguments);
                    return null;
                }
                return method.getName().startsWith("execute") ? execute(method, arguments) : pass(method, arguments);
            }
        }
        return null;
    }

    private void set(Method setter, Object[] arguments) throws Throwable {
        if (!TimeParameters.setIfUnlike((PreparedStatement) statement, arguments)) {
            pass(setter, arguments);
        }
        execution.setMicros((Integer) arguments[0] - 1, TimeParameters.microsOf(arguments));
    }

    private Object execute(Method method, Object[] arguments) throws Throwable {
        execution.begin(statement.getQueryTimeout());
        boolean isBeingRead = false;
        try {
            Object result = pass(method, arguments);
            if (result == null) {
                throw new SQLException("no result set");
            }
            isBeingRead = result instanceof ResultSet || Boolean.TRUE.equals(result);
            return result;
        } catch (SQLException e) {
            // Avatica loses the result of a statement that is closed while it executes.
            if (statement.isClosed()) {
                throw new QueryException(ErrorCategory.CANCELLED, "the statement was closed", e);
            }
            throw e;
        } finally {
            if (!isBeingRead) {
                execution.end();
            }
        }
    }
}
