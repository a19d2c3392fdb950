package dev.anabranch.spill;

import dev.anabranch.memory.WorkingMemory;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.TextCopy;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Packs rows into bytes and back, through a buffer of its own. For one thread. Rows that are packed together make a
 * <em>fragment</em>: its length, its row count and then, for each column, the column's length, a flag byte, the NULL
 * flags if any, and either lengths and bytes or words and perhaps high halves.
 */
public final class RowCodec {
    private static final int HAS_NULLS = 1;
    private static final int HAS_HIGHS = 2;
    private static final int FRAGMENT_HEADER_BYTES = 2 * Integer.BYTES;
    private static final int COLUMN_HEADER_BYTES = Integer.BYTES + 1 + 2 * WordPacker.HEADER_BYTES;

    private ByteBuffer buffer = ByteBuffer.allocate(0);

    /** The page on disk of which the buffer is a copy, if any. */
    private @Nullable SpilledPage copied;

    private long[] words = Scratch.NO_LONGS;
    private int[] starts = Scratch.NO_INTS;
    private final RowGauge gauge = new RowGauge();

    /**
     * Packs {@code count} rows, counted from {@code from} in {@code rows} or, without it, in the batch. It stops before
     * they pass {@code mostBytes} {@linkplain #plainBytes unpacked}, and returns how many it took: at least one.
     */
    public int pack(Batch batch, int @Nullable [] rows, int from, int count, long mostBytes) {
        int taken = measure(batch, rows, from, count, mostBytes);
        long most = plainBytes() + batch.columnCount() * (COLUMN_HEADER_BYTES + (long) taken);
        begin(Math.toIntExact(FRAGMENT_HEADER_BYTES + most)).putInt(0).putInt(taken);
        words = Scratch.atLeast(words, taken);
        for (int i = 0; i < batch.columnCount(); i++) {
            int start = buffer.position();
            buffer.putInt(0);
            pack(batch.column(i), rows, from, taken);
            buffer.putInt(start, buffer.position() - start);
        }
        buffer.putInt(0, buffer.position());
        return taken;
    }

    /** What the rows last packed take in a {@link BatchBuffer}. */
    public long plainBytes() {
        return gauge.bytes();
    }

    /**
     * The heap that its buffers take, apart from one so large that it is {@linkplain WorkingMemory charged} already.
     */
    public long retainedBytes() {
        long bytes = buffer.capacity() > WorkingMemory.FREE_BYTES ? 0 : buffer.capacity();
        return bytes + (long) Long.BYTES * words.length + (long) Integer.BYTES * starts.length;
    }

    /** How many of some rows, at least one, fit these bytes unpacked. It leaves their size in {@link #plainBytes}. */
    public int measure(Batch batch, int @Nullable [] rows, int from, int count, long mostBytes) {
        long rowBytes = 0;
        for (int i = 0; i < batch.columnCount(); i++) {
            Vector column = batch.column(i);
            rowBytes += column.type().isBytes() ? Integer.BYTES : hasHighs(column) ? 2 * Long.BYTES : Long.BYTES;
        }
        return gauge.fit(batch, rows, from, count, rowBytes, mostBytes);
    }

    private static boolean hasHighs(Vector column) {
        return column.storage().form() == Form.INT128;
    }

    private void pack(Vector column, int @Nullable [] rows, int from, int count) {
        int flagsAt = buffer.position();
        buffer.put((byte) 0);
        boolean hasNulls = column.mayHaveNulls() && packNulls(column, rows, from, count);
        buffer.put(flagsAt, (byte) ((hasNulls ? HAS_NULLS : 0) | (hasHighs(column) ? HAS_HIGHS : 0)));
        if (column.type().isBytes()) {
            packText(column, rows, from, count);
            return;
        }
        column.readLongs(rows, from, count, words, 0);
        WordPacker.pack(words, count, buffer);
        if (hasHighs(column)) {
            for (int i = 0; i < count; i++) {
                words[i] = column.getHigh(rows == null ? from + i : rows[from + i]);
            }
            WordPacker.pack(words, count, buffer);
        }
    }

    /** Writes the flags if any is set, and says so. */
    private boolean packNulls(Vector column, int @Nullable [] rows, int from, int count) {
        byte[] bytes = buffer.array();
        int at = buffer.position();
        int any = 0;
        for (int i = 0; i < count; i++) {
            int flag = column.isNull(rows == null ? from + i : rows[from + i]) ? 1 : 0;
            bytes[at + i] = (byte) flag;
            any |= flag;
        }
        buffer.position(at + any * count);
        return any != 0;
    }

    private void packText(Vector column, int @Nullable [] rows, int from, int count) {
        starts = Scratch.atLeast(starts, count);
        int[] offsets = column.storage().offsets();
        for (int i = 0; i < count; i++) {
            int position = column.position(rows == null ? from + i : rows[from + i]);
            starts[i] = offsets[position];
            words[i] = (long) offsets[position + 1] - offsets[position];
        }
        WordPacker.pack(words, count, buffer);
        byte[] text = column.bytes();
        if (rows == null && column.isFlat() && count > 0) {
            buffer.put(text, starts[0], column.end(from + count - 1) - starts[0]);
            return;
        }
        byte[] bytes = buffer.array();
        int at = buffer.position();
        for (int i = 0; i < count; i++) {
            TextCopy.append(text, starts[i], bytes, at, (int) words[i]);
            at += (int) words[i];
        }
        buffer.position(at);
    }

    /** The fragment last packed, from the start of the array. */
    byte[] packed() {
        return buffer.array();
    }

    int packedRows() {
        return buffer.getInt(Integer.BYTES);
    }

    int packedLength() {
        return buffer.position();
    }

    /** The bytes of a page on disk, valid until the codec next packs or fetches. */
    byte[] fetch(SpilledPage page, SpillAccount account) {
        if (!page.equals(copied)) {
            account.read(page, begin(page.length).array());
            copied = page;
        }
        return buffer.array();
    }

    private ByteBuffer begin(int capacity) {
        copied = null;
        if (buffer.capacity() < capacity) {
            WorkingMemory.grow(buffer.capacity(), capacity + capacity / 4);
            buffer = view(new byte[capacity + capacity / 4]);
        }
        return buffer.clear();
    }

    static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    /** Steps over the fragments that end at or before an offset. */
    static void skipTo(ByteBuffer page, int offset) {
        while (page.position() + page.getInt(page.position()) <= offset) {
            skip(page);
        }
    }

    private static void skip(ByteBuffer page) {
        page.position(page.position() + page.getInt(page.position()));
    }

    /** Appends the next fragment's rows: as many columns as the buffer has, from {@code firstColumn} on. */
    void unpack(ByteBuffer page, int firstColumn, BatchBuffer out) {
        int end = page.position() + page.getInt();
        int count = page.getInt();
        for (int i = 0; i < firstColumn; i++) {
            skip(page);
        }
        for (int i = 0; i < out.columnCount(); i++) {
            page.getInt();
            unpack(page, out.column(i), count);
        }
        out.endRows(count);
        page.position(end);
    }

    private void unpack(ByteBuffer page, VectorBuffer column, int count) {
        int flags = page.get();
        boolean hadHighs = hasHighs(column.vector());
        int first = column.extend(count);
        if ((flags & HAS_NULLS) != 0) {
            boolean[] nulls = column.nulls();
            byte[] bytes = page.array();
            for (int i = 0, at = page.arrayOffset() + page.position(); i < count; i++) {
                nulls[first + i] = bytes[at + i] != 0;
            }
            page.position(page.position() + count);
        }
        if (column.type().isBytes()) {
            unpackText(page, column, first, count);
            return;
        }
        WordPacker.unpack(page, column.words(), first, count);
        if ((flags & HAS_HIGHS) != 0) {
            WordPacker.unpack(page, column.highs(), first, count);
        } else if (hadHighs) {
            long[] lows = column.words();
            long[] highs = column.highs();
            for (int i = first; i < first + count; i++) {
                highs[i] = lows[i] >> 63;
            }
        }
    }

    private void unpackText(ByteBuffer page, VectorBuffer column, int first, int count) {
        words = Scratch.atLeast(words, count);
        WordPacker.unpack(page, words, 0, count);
        int[] offsets = column.offsets();
        int start = offsets[first];
        long end = start;
        for (int i = 0; i < count; i++) {
            end += words[i];
            offsets[first + i + 1] = (int) end;
        }
        page.get(column.bytes(end), start, (int) end - start);
    }
}
