package dev.anabranch.calcite.jdbc;

import dev.anabranch.calcite.hybrid.EngineRows;
import dev.anabranch.calcite.hybrid.Execution;
import dev.anabranch.calcite.translate.Codec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.util.ListIteratorCursor;
import org.jspecify.annotations.Nullable;

/**
 * A result set that reads the engine's vectors in place if its rows come straight from there. For any statement, it
 * keeps to the most rows and the timeout, and fails with an SQLSTATE.
 */
final class EngineResultSet extends AvaticaResultSet {
    private static final int MICROS_PER_MILLI = 1000;

    private final AvaticaResultSet calcites;
    private final Execution execution;
    private final Meta meta;
    private @Nullable VectorCursor vectors;
    private long rowsLeft;
    private boolean wasClosed;

    /** @param calcites the result set that Calcite would have given, which knows how to read an array */
    EngineResultSet(
            AvaticaStatement statement,
            Meta.Signature signature,
            TimeZone zone,
            Meta.Frame firstFrame,
            AvaticaResultSet calcites,
            Execution execution,
            Meta meta)
            throws SQLException {
        super(statement, null, signature, calcites.getMetaData(), zone, firstFrame);
        this.calcites = calcites;
        this.meta = meta;
        this.execution = execution;
    }

    @Override
    protected AvaticaResultSet execute() throws SQLException {
        long maxRows = statement.getLargeMaxRows();
        rowsLeft = maxRows > 0 ? maxRows : Long.MAX_VALUE;
        Iterable<Object> rows = meta.createIterable(statement.handle, state, signature, List.of(), firstFrame);
        if (rows instanceof EngineRows ours) {
            vectors = new VectorCursor(ours.start(maxRows));
            return execute2(vectors, columnMetaDataList);
        }
        return execute2(MetaImpl.createCursor(signature.cursorFactory, rows), columnMetaDataList);
    }

    @Override
    public boolean next() throws SQLException {
        checkOpen();
        try {
            execution.check();
            if (rowsLeft-- == 0) {
                cursor.close();
                cursor = new ListIteratorCursor(Collections.emptyIterator());
            }
            return super.next();
        } catch (SQLException | RuntimeException | ExceptionInInitializerError e) {
            execution.end();
            throw SqlErrors.of(e);
        }
    }

    @Override
    protected void cancel() {
        execution.cancel();
    }

    @Override
    public void close() {
        // By a second closing the statement may have begun another execution.
        if (!wasClosed) {
            wasClosed = true;
            try {
                super.close();
            } finally {
                execution.end();
            }
        }
    }

    @Override
    public ResultSet create(ColumnMetaData.AvaticaType elementType, Iterable<Object> elements) throws SQLException {
        return calcites.create(elementType, elements);
    }

    @Override
    public int getInt(int column) throws SQLException {
        return vectors != null && vectors.has(column - 1, Codec.INT)
                ? (int) vectors.word(column - 1)
                : super.getInt(column);
    }

    @Override
    public long getLong(int column) throws SQLException {
        return vectors != null && (vectors.has(column - 1, Codec.LONG) || vectors.has(column - 1, Codec.INT))
                ? vectors.word(column - 1)
                : super.getLong(column);
    }

    @Override
    public double getDouble(int column) throws SQLException {
        return vectors != null && vectors.has(column - 1, Codec.DOUBLE)
                ? Double.longBitsToDouble(vectors.word(column - 1))
                : super.getDouble(column);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column) throws SQLException {
        return withMicros(super.getTimestamp(column), column);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar) throws SQLException {
        return withMicros(super.getTimestamp(column, calendar), column);
    }

    @Override
    public @Nullable Timestamp getTimestamp(String label) throws SQLException {
        return getTimestamp(findColumn(label));
    }

    @Override
    public @Nullable Timestamp getTimestamp(String label, @Nullable Calendar calendar) throws SQLException {
        return getTimestamp(findColumn(label), calendar);
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        Object value = super.getObject(column);
        return value instanceof Timestamp time ? withMicros(time, column) : value;
    }

    @Override
    public @Nullable Object getObject(String label) throws SQLException {
        Object value = super.getObject(label);
        return value instanceof Timestamp time ? withMicros(time, findColumn(label)) : value;
    }

    /** Calcite's timestamps end at milliseconds, and those of the engine's tables do not. */
    private @Nullable Timestamp withMicros(@Nullable Timestamp time, int column) {
        if (time != null && vectors != null && vectors.has(column - 1, Codec.TIMESTAMP)) {
            int micros = Math.floorMod(vectors.word(column - 1), MICROS_PER_MILLI);
            time.setNanos(time.toInstant().plus(micros, ChronoUnit.MICROS).get(ChronoField.NANO_OF_SECOND));
        }
        return time;
    }
}
