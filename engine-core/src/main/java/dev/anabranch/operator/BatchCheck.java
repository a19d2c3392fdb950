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
            refuse(producer, problem(batch.column(i), schema.column(i), batch.rowCount()), schema.column(i));
        }
    }

    /**
     * Checks what the rows of a host's batch refer to, which takes a pass over its offsets and dictionary codes. The batch
     * has passed {@link #check}.
     */
    public static void checkRows(Batch batch, Schema schema, String producer) {
        for (int i = 0; i < schema.size(); i++) {
            refuse(producer, batch.column(i).flaw(batch.rowCount()), schema.column(i));
        }
    }

    private static void refuse(String producer, @Nullable String problem, Column column) {
        if (problem != null) {
            throw broken(producer + " gave " + problem + " for the column " + column);
        }
    }

    private static @Nullable String problem(@Nullable Vector vector, Column column, int rowCount) {
        if (vector == null) {
            return "no vector";
        } else if (!vector.type().equals(column.type())) {
            return "values of " + vector.type();
        } else if (vector.capacity() < rowCount) {
            return "only " + vector.capacity() + " values in a batch of " + rowCount + " rows";
        } else if (!column.isNullable() && vector.mayHaveNulls()) {
            String flaw = vector.flaw(rowCount);
            if (flaw != null) {
                return flaw;
            }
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
