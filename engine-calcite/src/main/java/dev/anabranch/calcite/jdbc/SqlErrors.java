package dev.anabranch.calcite.jdbc;

import com.google.common.base.Throwables;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientException;
import java.util.Objects;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.parser.SqlParseException;
import org.jspecify.annotations.Nullable;

/** Gives each failure an SQLSTATE, and the subclass of {@link SQLException} that JDBC has for it. */
final class SqlErrors {
    private static final String CANCELLED = "57014";
    private static final String TIMED_OUT = "HYT00";

    private SqlErrors() {}

    static SQLException of(Throwable failure) {
        if (failure instanceof SQLException sql
                && (sql.getSQLState() != null || sql.getClass() != SQLException.class)) {
            return sql;
        }
        String state = "HY000";
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            String own = stateOf(cause);
            if (own != null) {
                state = own;
                break;
            }
        }
        String message = Objects.requireNonNullElse(failure.getMessage(), "");
        String reason = Throwables.getRootCause(failure).getMessage();
        if (reason != null && !message.contains(reason)) {
            message = message.isEmpty() ? reason : message + ": " + reason;
        }
        Throwable cause = failure instanceof SQLException && failure.getCause() != null ? failure.getCause() : failure;
        if (state.equals(TIMED_OUT)) {
            return new SQLTimeoutException(message, state, cause);
        } else if (state.startsWith("22")) {
            return new SQLDataException(message, state, cause);
        } else if (state.startsWith("42")) {
            return new SQLSyntaxErrorException(message, state, cause);
        }
        return state.startsWith("53")
                ? new SQLTransientException(message, state, cause)
                : new SQLException(message, state, cause);
    }

    private static @Nullable String stateOf(Throwable cause) {
        String message = String.valueOf(cause.getMessage());
        if (cause instanceof QueryException ours) {
            return stateOf(ours.category());
        } else if (cause instanceof SQLException sql) {
            // Avatica tells of a cancellation by this text alone.
            return message.equals("Statement canceled") ? CANCELLED : sql.getSQLState();
        } else if (cause instanceof SqlParseException) {
            return "42601";
        } else if (cause instanceof CalciteContextException) {
            return "42000";
        } else if (cause instanceof ArithmeticException) {
            return message.contains("by zero") ? "22012" : "22003";
        } else if (cause instanceof NumberFormatException) {
            return "22018";
        } else if (message.endsWith("unbound parameter") && cause.getCause() == null) {
            return "07001";
        }
        return cause instanceof CalciteException ? "22000" : null;
    }

    private static String stateOf(ErrorCategory category) {
        return switch (category) {
            case INVALID_PLAN -> "42000";
            case INVALID_VALUE -> "22000";
            case OVERFLOW -> "22003";
            case DIVISION_BY_ZERO -> "22012";
            case TOO_MANY_ROWS -> "21000";
            case BROKEN_CONTRACT -> "38000";
            case LIMIT_EXCEEDED -> "54000";
            case OUT_OF_MEMORY -> "53200";
            case SPILL_FAILED -> "53100";
            case OVERLOADED -> "53300";
            case CANCELLED -> CANCELLED;
            case DEADLINE_EXCEEDED -> TIMED_OUT;
        };
    }
}
