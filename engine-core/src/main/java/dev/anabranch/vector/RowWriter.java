package dev.anabranch.vector;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Int128;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Fills a buffer one row at a time. Columns are numbered as in the full schema; a value for a column that the buffer
 * leaves out is dropped, and a column that is not set is NULL.
 */
public final class RowWriter {
    private final Schema schema;
    private final BatchBuffer buffer;
    private final @Nullable VectorBuffer[] targets;

    /** Writes rows of {@code schema} into a buffer that holds the columns of {@code kept}. */
    public RowWriter(Schema schema, Schema kept, BatchBuffer buffer) {
        this.schema = schema;
        this.buffer = buffer;
        targets = new VectorBuffer[schema.size()];
        for (int i = 0; i < kept.size(); i++) {
            targets[schema.indexOf(kept.column(i).name())] = buffer.column(i);
        }
    }

    /** Whether the column is kept, so that its value is worth fetching. */
    public boolean wants(int column) {
        return targets[column] != null;
    }

    /** Sets a Java object of the class that {@code docs/types.md} lists for the column's type, or NULL. */
    public RowWriter set(int column, @Nullable Object value) {
        VectorBuffer target = target(column);
        if (target != null && value != null) {
            try {
                target.append(value);
            } catch (QueryException e) {
                throw refusal(column, e.getMessage());
            }
        }
        return this;
    }

    /** Sets an integer, days, microseconds, a decimal's unscaled digits, or 0 or 1, without boxing. */
    public RowWriter setLong(int column, long value) {
        VectorBuffer target = target(column);
        if (target != null) {
            Type type = target.type();
            boolean fits = switch (type.kind()) {
                case BOOLEAN -> value == 0 || value == 1;
                case INT, DATE -> value == (int) value;
                case BIGINT, TIMESTAMP -> true;
                case DECIMAL -> type.isWide() || Int128.hasAtMostDigits(value, type.precision());
                case DOUBLE, VARCHAR, VARBINARY -> false;
            };
            if (!fits) {
                throw refusal(column, "the long " + value + " is not a value of " + type);
            }
            target.appendLong(value);
        }
        return this;
    }

    public RowWriter setDouble(int column, double value) {
        VectorBuffer target = target(column);
        if (target != null) {
            if (!target.type().isDouble()) {
                throw refusal(column, "a double is not a value of " + target.type());
            }
            target.appendLong(Double.doubleToRawLongBits(value));
        }
        return this;
    }

    /** Sets a VARBINARY, or a VARCHAR that is already UTF-8. */
    public RowWriter setBytes(int column, byte[] bytes, int start, int end) {
        VectorBuffer target = target(column);
        if (target != null) {
            if (!target.type().isBytes()) {
                throw refusal(column, "bytes are not a value of " + target.type());
            }
            Objects.checkFromToIndex(start, end, bytes.length);
            target.appendBytes(bytes, start, end);
        }
        return this;
    }

    /** Ends the row. Where a source is handed a writer, the engine calls this. */
    public void endRow() {
        for (int i = 0; i < targets.length; i++) {
            VectorBuffer target = targets[i];
            if (target != null && target.size() == buffer.rowCount()) {
                if (!schema.column(i).isNullable()) {
                    throw refusal(i, "it is NOT NULL but has no value");
                }
                target.appendNull();
            }
        }
        buffer.endRows(1);
    }

    private @Nullable VectorBuffer target(int column) {
        VectorBuffer target = targets[column];
        if (target != null && target.size() > buffer.rowCount()) {
            throw refusal(column, "it was set twice in one row");
        }
        return target;
    }

    /** Forgets what has been set in the unfinished row. A value that is refused does this too. */
    public void dropRow() {
        for (int i = 0; i < buffer.columnCount(); i++) {
            buffer.column(i).truncate(buffer.rowCount());
        }
    }

    private QueryException refusal(int column, String problem) {
        dropRow();
        return new QueryException(
                ErrorCategory.INVALID_VALUE, "column \"" + schema.column(column).name() + "\": " + problem);
    }
}
