package dev.anabranch.bench.skew;

import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.RowWriter;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** The tables of the skew suite at one scale, each generated from the seed when first asked for. */
public final class SkewData {
    /** Keys are multiplied by this, so that they are not dense. */
    private static final long KEY_STEP = 7919;

    private static final int NOTE_BYTES = 400;
    private static final int ORDERS_PER_CUSTOMER = 1_000;

    private final double scale;
    private final long seed;
    private final Map<String, MemoryTable> tables = new HashMap<>();

    public SkewData(double scale, long seed) {
        this.scale = scale;
        this.seed = seed;
    }

    private long scaled(long rows) {
        return Math.max(2, Math.round((double) rows * scale));
    }

    private long customerCount() {
        return scaled(300);
    }

    /** 300 rows, sorted by {@code cid}, with 400 distinct bytes of {@code notes}. */
    public MemoryTable customers() {
        return table(
                "customers",
                customerCount(),
                List.of(Column.notNull("notes", Type.VARCHAR)),
                (index, random, row) -> row.setLong(0, index * KEY_STEP).set(1, note(random)));
    }

    /** 1,000 rows a customer, sorted by {@code cid}, with {@code oid} and 400 distinct bytes of {@code notes}. */
    public MemoryTable orders() {
        List<Column> columns = List.of(Column.notNull("oid", Type.BIGINT), Column.notNull("notes", Type.VARCHAR));
        return table(
                "orders",
                customerCount() * ORDERS_PER_CUSTOMER,
                columns,
                (index, random, row) -> row.setLong(0, index / ORDERS_PER_CUSTOMER * KEY_STEP)
                        .setLong(1, index)
                        .set(2, note(random)));
    }

    /** 10 million rows, sorted by {@code cid}, of which 90% belong to the middle customer, with an {@code amount}. */
    public MemoryTable ledger() {
        long rows = scaled(10_000_000);
        long others = rows / 10;
        long hot = customerCount() / 2;
        long firstHot = others * hot / customerCount();
        return table("ledger", rows, List.of(Column.notNull("amount", Type.BIGINT)), (index, random, row) -> {
            long amongOthers = index < firstHot ? index : index - (rows - others);
            long customer = index < firstHot
                    ? index * customerCount() / others
                    : Math.max(hot, amongOthers * customerCount() / Math.max(1, others));
            row.setLong(0, customer * KEY_STEP).setLong(1, random.nextInt(100_000));
        });
    }

    private interface RowMaker {
        void make(long index, SplittableRandom random, RowWriter row);
    }

    /** A table that is sorted by its first column, {@code cid}. */
    private MemoryTable table(String name, long rows, List<Column> otherColumns, RowMaker maker) {
        return tables.computeIfAbsent(name, unused -> {
            System.err.println("generating " + name + " at scale " + scale);
            Schema schema = Schema.of(Column.notNull("cid", Type.BIGINT)).plus(otherColumns);
            MemoryTable.Builder builder = MemoryTable.builder(name, schema).sortedBy(SortKey.asc("cid"));
            SplittableRandom random = new SplittableRandom(seed + name.hashCode());
            LongStream.range(0, rows).forEach(index -> builder.add(row -> maker.make(index, random, row)));
            return builder.build();
        });
    }

    private static String note(SplittableRandom random) {
        byte[] bytes = new byte[NOTE_BYTES / 2];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
