package dev.anabranch.bench.tpch;

import dev.anabranch.bench.harness.Scans;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A table as a host with no tricks holds it: a {@code long[]} or bytes and offsets for each column, with NULL flags, in
 * no order and with no statistics.
 */
record PlainTable(String name, Schema schema, Batch rows) implements TableSource {
    private static final int SPLIT_ROWS = 1 << 16;
    private static final long KEY_STEP = 7919;

    /** The same rows shuffled, with keys, which are the {@code BIGINT} columns, made sparse. */
    static PlainTable of(TableSource table, long seed) {
        int count = Math.toIntExact(table.rowCount().orElseThrow());
        int[] order = shuffled(count, new SplittableRandom(seed + table.name().hashCode()));
        List<Column> columns = table.schema().columns();
        return new PlainTable(
                table.name(),
                Schema.of(columns.stream()
                        .map(column -> Column.nullable(column.name(), column.type()))
                        .toList()),
                Batch.of(
                        count,
                        columns.stream()
                                .map(column -> plain(read(table, column), order))
                                .toArray(Vector[]::new)));
    }

    private static int[] shuffled(int count, SplittableRandom random) {
        int[] order = new int[count];
        for (int i = 0; i < count; i++) {
            int other = random.nextInt(i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        return order;
    }

    private static Vector read(TableSource table, Column column) {
        BatchBuffer all = new BatchBuffer(Schema.of(column));
        Scans.forEachBatch(table, Schema.of(column), batch -> all.append(batch, null, 0, batch.rowCount()));
        return all.batch().column(0);
    }

    private static Vector plain(Vector column, int[] order) {
        Storage values;
        if (column.type().isBytes()) {
            int[] offsets = new int[order.length + 1];
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (int i = 0; i < order.length; i++) {
                int start = column.start(order[i]);
                bytes.write(column.bytes(), start, column.end(order[i]) - start);
                offsets[i + 1] = bytes.size();
            }
            values = Storage.ofBytes(bytes.toByteArray(), offsets);
        } else {
            long factor = column.type().equals(Type.BIGINT) ? KEY_STEP : 1;
            values = Storage.of(Arrays.stream(order)
                    .mapToLong(row -> column.getLong(row) * factor)
                    .toArray());
        }
        return Vector.of(column.type(), values.withNulls(new boolean[order.length]));
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        return IntStream.iterate(0, from -> from < rows.rowCount(), from -> from + SPLIT_ROWS)
                .<Split>mapToObj(from ->
                        () -> request.readBatch(rows.slice(from, Math.min(SPLIT_ROWS, rows.rowCount() - from))))
                .toList();
    }
}
