package dev.anabranch.error;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A refusal or failure raised by the engine. What a host's own code throws reaches the reader unwrapped. */
public final class QueryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCategory category;
    private volatile @Nullable String node;

    public QueryException(ErrorCategory category, String message) {
        this(category, message, null);
    }

    public QueryException(ErrorCategory category, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.category = category;
    }

    public static QueryException invalidPlan(String message) {
        return new QueryException(ErrorCategory.INVALID_PLAN, message);
    }

    public ErrorCategory category() {
        return category;
    }

    /** The plan node that was running, as {@code explain()} labels it. */
    public Optional<String> node() {
        return Optional.ofNullable(node);
    }

    /** Records where this happened, unless that is already known. */
    public void locate(String node) {
        if (this.node == null) {
            this.node = node;
        }
    }

    @Override
    public String getMessage() {
        return super.getMessage() + (node == null ? "" : " (at " + node + ")");
    }
}
