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
import java.util.stream.Stream;

/** The tables of the skew suite at one scale, each generated from the seed when first asked for. */
public final class SkewData {
    /** Keys are multiplied by this, so that they are not dense. */
    private static final long KEY_STEP = 7919;

    static final String RARE_POST_TYPE = "rare";

    private static final int POST_TYPES = 8;
    private static final long LOG_UNIFORM_VALUES = 1_000_000;
    private static final int NOTE_BYTES = 400;
    private static final int ORDERS_PER_CUSTOMER = 1_000;

    private final double scale;
    private final long seed;
    private final double zipfExponent;
    private final Map<String, MemoryTable> tables = new HashMap<>();

    public SkewData(double scale, long seed) {
        this(scale, seed, 1);
    }

    /** The Zipf exponent of the hot keys is 0 for uniform keys, and 1 for the suite's log-uniform ones. */
    public SkewData(double scale, long seed, double zipfExponent) {
        this.zipfExponent = zipfExponent;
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

    /** 8 rows of {@code id} and {@code name}. */
    MemoryTable postTypes() {
        return table(
                "post_types",
                POST_TYPES,
                List.of(number("id"), text("name")),
                List.of(),
                (index, random, row) ->
                        row.setLong(0, index * KEY_STEP).set(1, index == 0 ? RARE_POST_TYPE : "type " + index));
    }

    /** 3.7 million rows of {@code type}, of which the rare one has 507 evenly spread, and {@code editor}. */
    MemoryTable posts() {
        long rows = scaled(3_700_000);
        long gap = 3_700_000 / 507;
        return table(
                "posts",
                rows,
                List.of(number("type"), text("editor")),
                List.of(),
                (index, random, row) -> row.setLong(
                                0, (index + 1) % gap == 0 ? 0 : random.nextInt(1, POST_TYPES) * KEY_STEP)
                        .set(1, "user " + random.nextLong(scaled(600_000))));
    }

    /** 300,000 rows of {@code id} and {@code name}, so that half of the editors are users. */
    MemoryTable users() {
        return table(
                "users",
                scaled(300_000),
                List.of(number("id"), text("name")),
                List.of(),
                (index, random, row) -> row.setLong(0, index * KEY_STEP).set(1, "user " + 2 * index));
    }

    /** 10 million rows with keys of every kind: 97% one {@code promo}, uniform {@code hi}, log-uniform {@code zipf}. */
    public MemoryTable sales() {
        List<Column> columns = Stream.of("id", "promo", "amount", "rnd", "hi", "zipf")
                .map(SkewData::number)
                .toList();
        return table(
                "sales",
                scaled(10_000_000),
                columns,
                List.of(),
                (index, random, row) -> row.setLong(0, index * KEY_STEP)
                        .setLong(1, (random.nextInt(100) < 97 ? 0 : random.nextInt(1, 501)) * KEY_STEP)
                        .setLong(2, random.nextInt(100_000))
                        .setLong(3, random.nextLong() >>> 1)
                        .setLong(4, random.nextLong(scaled(5_000_000)) * KEY_STEP)
                        .setLong(5, zipf(random) * KEY_STEP));
    }

    /** A million rows: every log-uniform key once as {@code k}, and a value {@code v}. */
    public MemoryTable dim() {
        return table(
                "dim",
                scaled(LOG_UNIFORM_VALUES),
                List.of(number("k"), number("v")),
                List.of(),
                (index, random, row) -> row.setLong(0, (index + 1) * KEY_STEP).setLong(1, random.nextInt(1000)));
    }

    /** 10 million rows: {@code k} is 90% NULL, and {@code url} is a 25-byte prefix and a log-uniform number. */
    MemoryTable visits() {
        return table(
                "visits",
                scaled(10_000_000),
                List.of(Column.nullable("k", Type.BIGINT), text("url")),
                List.of(),
                (index, random, row) -> {
                    if (random.nextInt(10) == 0) {
                        row.setLong(0, zipf(random) * KEY_STEP);
                    }
                    row.set(1, "https://example.com/page/" + zipf(random));
                });
    }

    /** A few very hot values and a long tail. */
    private long zipf(SplittableRandom random) {
        double values = (double) scaled(LOG_UNIFORM_VALUES);
        double rest = 1 - zipfExponent;
        return rest == 0
                ? (long) Math.pow(values, random.nextDouble())
                : (long) Math.pow(1 + random.nextDouble() * (Math.pow(values, rest) - 1), 1 / rest);
    }

    /** Every {@code zipf} key is below this. */
    public long zipfKeyLimit() {
        return scaled(LOG_UNIFORM_VALUES) * KEY_STEP;
    }

    private static Column number(String name) {
        return Column.notNull(name, Type.BIGINT);
    }

    private static Column text(String name) {
        return Column.notNull(name, Type.VARCHAR);
    }

    private interface RowMaker {
        void make(long index, SplittableRandom random, RowWriter row);
    }

    /** A table that is sorted by its first column, {@code cid}. */
    private MemoryTable table(String name, long rows, List<Column> otherColumns, RowMaker maker) {
        return table(
                name, rows, Schema.of(number("cid")).plus(otherColumns).columns(), List.of(SortKey.asc("cid")), maker);
    }

    private MemoryTable table(String name, long rows, List<Column> columns, List<SortKey> order, RowMaker maker) {
        return tables.computeIfAbsent(name, _ -> {
            System.err.println("generating " + name + " at scale " + scale);
            MemoryTable.Builder builder =
                    MemoryTable.builder(name, Schema.of(columns)).sortedBy(order.toArray(SortKey[]::new));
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
