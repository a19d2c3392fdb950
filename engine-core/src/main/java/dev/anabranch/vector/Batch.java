package dev.anabranch.vector;

import java.util.Arrays;
import java.util.Objects;

/**
 * Some rows, held by column. A batch is borrowed: it is valid until the next read of whatever gave it, and its reader
 * never changes it. To keep rows, copy them.
 */
public final class Batch {
    private Vector[] columns;
    private int rowCount;

    private Batch(int rowCount, Vector[] columns) {
        this.rowCount = rowCount;
        this.columns = columns;
    }

    /** The first {@code rowCount} rows of these vectors. The array is not copied. */
    public static Batch of(int rowCount, Vector... columns) {
        if (rowCount < 0) {
            throw new IllegalArgumentException("a batch cannot have " + rowCount + " rows");
        }
        return new Batch(rowCount, columns);
    }

    public int rowCount() {
        return rowCount;
    }

    public int columnCount() {
        return columns.length;
    }

    public Vector column(int index) {
        return columns[index];
    }

    /** A view of consecutive rows. */
    public Batch slice(int from, int count) {
        Objects.checkFromIndexSize(from, count, rowCount);
        Vector[] sliced = new Vector[columns.length];
        for (int i = 0; i < sliced.length; i++) {
            int[] selection = columns[i].selection();
            if (selection == null || from == 0) {
                sliced[i] = columns[i].from(from);
            } else if (i > 0 && columns[i].sharesPositionsWith(columns[i - 1])) {
                sliced[i] = columns[i].withSelection(Objects.requireNonNull(sliced[i - 1].selection()));
            } else {
                sliced[i] = columns[i].withSelection(Arrays.copyOfRange(selection, from, from + count));
            }
        }
        return new Batch(count, sliced);
    }

    /** How many of {@code count} rows, at least one, have about this much text or less. It reads no single row. */
    public int rowsWithin(int from, int count, long textBytes) {
        long bytes = 0;
        for (Vector column : columns) {
            bytes += column.textBytes(from, count);
        }
        return bytes <= textBytes || count == 1 ? count : rowsWithin(from, count / 2, textBytes);
    }

    /** A view of some columns, in the order given. */
    public Batch project(int[] indexes) {
        Vector[] picked = new Vector[indexes.length];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = columns[indexes[i]];
        }
        return new Batch(rowCount, picked);
    }

    /** A view with the columns of another batch of as many rows after these. */
    public Batch beside(Batch right) {
        Vector[] both = Arrays.copyOf(columns, columns.length + right.columns.length);
        System.arraycopy(right.columns, 0, both, columns.length, right.columns.length);
        return new Batch(rowCount, both);
    }

    /** For the batch's owner: makes it a view of what another holds now, so that passing rows on allocates nothing. */
    public void become(Batch other) {
        columns = other.columns;
        rowCount = other.rowCount;
    }

    /** Lets a buffer reuse its batch. */
    void setRowCount(int count) {
        rowCount = count;
    }
}
