package dev.anabranch.operator;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Checks a batch against the schema that was promised, so that a broken contract is an error and no wrong answer. */
public final class BatchCheck {
    private BatchCheck() {}

    /** {@code producer} names whatever gave the batch. */
    public static void check(Batch batch, Schema schema, String producer) {
        if (batch.columnCount() != schema.size()) {
            throw broken(producer + " gave " + batch.columnCount() + " columns instead of " + schema.names());
        }
        for (int i = 0; i < schema.size(); i++) {
            String problem = problem(batch.column(i), schema.column(i), batch.rowCount());
            if (problem != null) {
                throw broken(producer + " gave " + problem + " for the column " + schema.column(i));
            }
        }
    }

    private static @Nullable String problem(Vector vector, Column column, int rowCount) {
        if (!vector.type().equals(column.type())) {
            return "values of " + vector.type();
        } else if (vector.capacity() < rowCount) {
            return "only " + vector.capacity() + " values in a batch of " + rowCount + " rows";
        } else if (!column.isNullable() && vector.mayHaveNulls()) {
            for (int row = 0; row < rowCount; row++) {
                if (vector.isNull(row)) {
                    return "a NULL";
                }
            }
        }
        return null;
    }

    private static QueryException broken(String message) {
        return new QueryException(ErrorCategory.BROKEN_CONTRACT, message);
    }
}
