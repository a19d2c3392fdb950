package dev.anabranch.bench.exchange;

import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A table that costs nothing to scan: a sorted key and a payload, straight from arrays. */
public final class ArrayRows implements TableSource {
    public static final String KEY = "key";
    private static final int SPLITS = 128;

    private final Schema schema;
    private final Batch rows;
    private final int rowBytes;

    private ArrayRows(int count, Vector payload, int rowBytes) {
        this.rowBytes = rowBytes;
        schema = Schema.of(Column.notNull(KEY, Type.BIGINT), Column.notNull("payload", payload.type()));
        rows = Batch.of(
                count,
                Vector.of(Type.BIGINT, Storage.of(LongStream.range(0, count).toArray())),
                payload);
    }

    /** Rows of 16 bytes. */
    public static ArrayRows narrow(int count) {
        return new ArrayRows(
                count,
                Vector.of(
                        Type.BIGINT,
                        Storage.of(new SplittableRandom(1).longs(count).toArray())),
                16);
    }

    /** Rows of 408 bytes. */
    public static ArrayRows wide(int count) {
        int length = 400;
        byte[] bytes = new byte[count * length];
        new SplittableRandom(1).nextBytes(bytes);
        int[] offsets = IntStream.rangeClosed(0, count).map(row -> row * length).toArray();
        return new ArrayRows(count, Vector.of(Type.VARBINARY, Storage.ofBytes(bytes, offsets)), Long.BYTES + length);
    }

    public Batch rows() {
        return rows;
    }

    ArrayRows firstRows(int count) {
        return new ArrayRows(count, rows.column(1), rowBytes);
    }

    int rowBytes() {
        return rowBytes;
    }

    /** What the keys add up to. */
    long keySum() {
        return (long) rows.rowCount() * (rows.rowCount() - 1) / 2;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        List<Split> splits = new ArrayList<>();
        int size = rows.rowCount() / SPLITS + 1;
        for (int from = 0; from < rows.rowCount(); from += size) {
            Batch part = rows.slice(from, Math.min(size, rows.rowCount() - from));
            splits.add(() -> request.readBatch(part));
        }
        return splits;
    }

    @Override
    public List<SortKey> order() {
        return List.of(SortKey.asc(KEY));
    }
}
