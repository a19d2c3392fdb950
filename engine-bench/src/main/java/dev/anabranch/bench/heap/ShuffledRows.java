package dev.anabranch.bench.heap;

import dev.anabranch.source.RowCursor;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Hashing;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.RowWriter;
import dev.anabranch.vector.Vector;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * A table of rows of 100 bytes that are computed as they are read, so that it takes no heap. Row {@code id} has a {@code
 * k} that is a permutation of the ids, the {@code part} {@code k % 1000}, and a random {@code text} that depends only on
 * {@code k / 2}. So every result row can be checked by itself.
 */
final class ShuffledRows implements TableSource {
    static final int ROW_BYTES = 100;
    static final int PARTS = 1_000;

    private static final int TEXT_BYTES = ROW_BYTES - 3 * Long.BYTES;
    private static final long SPLIT_ROWS = 100_000;
    private static final Schema SCHEMA = Schema.of(
            Column.notNull("id", Type.BIGINT),
            Column.notNull("k", Type.BIGINT),
            Column.notNull("part", Type.BIGINT),
            Column.notNull("text", Type.VARCHAR));

    /** An even number. */
    final long rows;

    private final long seed;
    private final long stride;

    ShuffledRows(long bytes, long seed) {
        this.seed = seed;
        rows = 2 * Math.max(1, bytes / ROW_BYTES / 2);
        stride = LongStream.iterate((long) (0.618 * (double) rows), each -> each + 1)
                .filter(each ->
                        BigInteger.valueOf(each).gcd(BigInteger.valueOf(rows)).equals(BigInteger.ONE))
                .findFirst()
                .orElseThrow();
    }

    long keyOf(long id) {
        return Math.multiplyExact(id, stride) % rows;
    }

    /** Fills a buffer from {@link #newText} with the letters of a key's text. */
    @SuppressWarnings("ByteBufferBackingArray") // It was allocated, so it has no offset.
    byte[] textOf(long key, ByteBuffer text) {
        long hash = Hashing.ofWord(seed, key / 2);
        for (int at = 0; at < TEXT_BYTES; at += Long.BYTES) {
            text.putLong(at, (Hashing.ofWord(hash, at) & 0x0F0F0F0F0F0F0F0FL) + 0x6161616161616161L);
        }
        return text.array();
    }

    static ByteBuffer newText() {
        return ByteBuffer.allocate(TEXT_BYTES + Long.BYTES);
    }

    boolean isTextOf(long key, Vector column, int row, ByteBuffer scratch) {
        return Arrays.equals(textOf(key, scratch), 0, TEXT_BYTES, column.bytes(), column.start(row), column.end(row));
    }

    @Override
    public Schema schema() {
        return SCHEMA;
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(rows);
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        return LongStream.iterate(0, first -> first < rows, first -> first + SPLIT_ROWS)
                .<Split>mapToObj(first -> () -> request.readRows(cursor(first, Math.min(rows, first + SPLIT_ROWS))))
                .toList();
    }

    private RowCursor cursor(long first, long end) {
        return new RowCursor() {
            private final ByteBuffer text = newText();
            private long id = first;

            @Override
            public boolean next(RowWriter row) {
                if (id == end) {
                    return false;
                }
                long key = keyOf(id);
                row.setLong(0, id++)
                        .setLong(1, key)
                        .setLong(2, key % PARTS)
                        .setBytes(3, textOf(key, text), 0, TEXT_BYTES);
                return true;
            }
        };
    }
}
