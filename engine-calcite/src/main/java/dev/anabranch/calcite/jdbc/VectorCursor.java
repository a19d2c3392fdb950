package dev.anabranch.calcite.jdbc;

import dev.anabranch.calcite.hybrid.RunningQuery;
import dev.anabranch.calcite.translate.Codec;
import dev.anabranch.vector.Vector;
import java.sql.SQLException;
import org.apache.calcite.avatica.util.AbstractCursor;
import org.jspecify.annotations.Nullable;

/** Gives Avatica's accessors, which do JDBC's conversions, the values of a query's current row. */
final class VectorCursor extends AbstractCursor {
    private final RunningQuery rows;
    private final boolean hasFirstRow;
    private boolean isBeforeFirst = true;
    private boolean isOnRow;

    /** Waits for the first row, so that executing a statement is what fails or times out. */
    VectorCursor(RunningQuery rows) {
        this.rows = rows;
        hasFirstRow = rows.next();
    }

    @Override
    public boolean next() {
        isOnRow = false;
        isOnRow = isBeforeFirst ? hasFirstRow : rows.next();
        isBeforeFirst = false;
        return isOnRow;
    }

    /** Whether there is a current row, and a column counted from 0 that has values of this kind. */
    boolean has(int column, Codec kind) {
        return isOnRow && column >= 0 && column < rows.columnCount() && rows.codec(column) == kind;
    }

    /** The bits of a number, or 0 for NULL. */
    long word(int column) {
        Vector vector = rows.vector(column);
        wasNull[0] = vector.isNull(rows.row());
        return wasNull[0] ? 0 : vector.getLong(rows.row());
    }

    @Nullable
    Object value(int column) {
        Object value = rows.get(column);
        wasNull[0] = value == null;
        return value;
    }

    @Override
    protected Getter createGetter(int column) {
        return new AbstractGetter() {
            @Override
            public @Nullable Object getObject() throws SQLException {
                if (!isOnRow) {
                    throw new SQLException("the result set is not on a row", "24000");
                }
                return value(column);
            }
        };
    }

    @Override
    public void close() {
        isOnRow = false;
        rows.close();
    }
}
