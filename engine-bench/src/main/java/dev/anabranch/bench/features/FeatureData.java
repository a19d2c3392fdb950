package dev.anabranch.bench.features;

import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.RowWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded tables with what TPC-H lacks: NULLs, doubles, wide decimals, long and non-ASCII text, and 200 columns. */
public final class FeatureData {
    static final int WIDE_COLUMNS = 200;

    private static final List<String> SYLLABLES =
            List.of("ka", "lo", "mi", "ren", "tu", "vash", "e", "dor", "ni", "sul");
    private static final List<String> FOREIGN_SYLLABLES =
            List.of("жу", "мо", "川", "山", "é", "ñu", "λα", "ον", "ü", "口");
    private static final String LONG_PREFIX = "https://shop.example/catalogue/department/shelf/item?name=";

    private final int rows;
    private final long seed;
    private final Map<String, MemoryTable> tables = new HashMap<>();

    public FeatureData(int rows, long seed) {
        this.rows = rows;
        this.seed = seed;
    }

    int rows() {
        return rows;
    }

    /** The number of different values of {@code k}, {@code name}, {@code url} and {@code word}. */
    int keyCount() {
        return Math.max(10, rows / 100);
    }

    /** Sorted by {@code id}; {@code run} rises with it. A third of {@code maybe} is NULL. */
    MemoryTable facts() {
        Schema schema = Schema.of(
                Column.notNull("id", Type.BIGINT),
                Column.notNull("run", Type.BIGINT),
                Column.notNull("k", Type.BIGINT),
                Column.notNull("few", Type.INT),
                Column.notNull("n", Type.INT),
                Column.nullable("maybe", Type.BIGINT),
                Column.notNull("flag", Type.BOOLEAN),
                Column.notNull("x", Type.DOUBLE),
                Column.notNull("price", Type.decimal(12, 2)),
                Column.notNull("huge", Type.decimal(30, 4)),
                Column.notNull("born", Type.DATE),
                Column.notNull("seen", Type.TIMESTAMP),
                Column.notNull("name", Type.VARCHAR),
                Column.notNull("url", Type.VARCHAR),
                Column.notNull("word", Type.VARCHAR),
                Column.notNull("digits", Type.VARCHAR));
        return table("facts", schema, rows, List.of(SortKey.asc("run"), SortKey.asc("id")), (index, random, row) -> {
            int key = random.nextInt(keyCount());
            row.setLong(0, index)
                    .setLong(1, index / 10)
                    .setLong(2, sparse(key))
                    .setLong(3, random.nextInt(10))
                    .setLong(4, random.nextInt(-1_000_000, 1_000_000))
                    .set(5, random.nextInt(3) == 0 ? null : sparse(random.nextInt(keyCount())))
                    .set(6, random.nextBoolean())
                    .setDouble(7, random.nextDouble(0.001, 1_000))
                    .setLong(8, random.nextInt(1, 10_000_000))
                    .set(9, new BigDecimal(BigInteger.valueOf(random.nextLong()).shiftLeft(10), 4))
                    .setLong(10, random.nextInt(20_000))
                    .setLong(11, random.nextLong(1_700_000_000_000_000L))
                    .set(12, spell(key, SYLLABLES))
                    .set(13, LONG_PREFIX + spell(key, SYLLABLES))
                    .set(14, spell(key, FOREIGN_SYLLABLES))
                    .set(15, Integer.toString(random.nextInt(1_000_000)));
        });
    }

    /** Sorted by {@code dk}: half of the facts' keys and as many others, each once. */
    MemoryTable keys() {
        Schema schema = Schema.of(
                Column.notNull("dk", Type.BIGINT),
                Column.notNull("v", Type.BIGINT),
                Column.notNull("dname", Type.VARCHAR),
                Column.notNull("durl", Type.VARCHAR),
                Column.notNull("dword", Type.VARCHAR),
                Column.notNull("dfew", Type.INT));
        return table("keys", schema, keyCount(), List.of(SortKey.asc("dk")), (index, random, row) -> {
            int key = 2 * index;
            row.setLong(0, sparse(key))
                    .setLong(1, random.nextInt(1_000))
                    .set(2, spell(key, SYLLABLES))
                    .set(3, LONG_PREFIX + spell(key, SYLLABLES))
                    .set(4, spell(key, FOREIGN_SYLLABLES))
                    .setLong(5, random.nextInt(10));
        });
    }

    /** Sorted by {@code prun}: three rows for every second value of the facts' {@code run}. */
    MemoryTable parts() {
        Schema schema = Schema.of(
                Column.notNull("prun", Type.BIGINT), Column.notNull("pk", Type.BIGINT), Column.notNull("w", Type.INT));
        return table(
                "parts",
                schema,
                rows / 20 * 3,
                List.of(SortKey.asc("prun")),
                (index, random, row) -> row.setLong(0, index / 3 * 2L)
                        .setLong(1, sparse(random.nextInt(keyCount() * 5)))
                        .setLong(2, random.nextInt(1_000)));
    }

    /** A fortieth of the rows, or 100, with the columns {@code c0} to {@code c199}. */
    MemoryTable wide() {
        Schema schema = Schema.of(IntStream.range(0, WIDE_COLUMNS)
                .mapToObj(column -> Column.notNull("c" + column, Type.INT))
                .toList());
        return table("wide", schema, Math.max(100, rows / 40), List.of(), (index, random, row) -> {
            row.setLong(0, index * 7_919L % 1_000_003);
            for (int column = 1; column < WIDE_COLUMNS; column++) {
                row.setLong(column, random.nextInt(100_000));
            }
        });
    }

    private static long sparse(int key) {
        return key * 1_000_003L;
    }

    private static String spell(int number, List<String> syllables) {
        StringBuilder text = new StringBuilder();
        Integer.toString(number + 1_000).chars().forEach(digit -> text.append(syllables.get(digit - '0')));
        return text.toString();
    }

    private interface RowMaker {
        void make(int index, SplittableRandom random, RowWriter row);
    }

    private MemoryTable table(String name, Schema schema, int count, List<SortKey> order, RowMaker maker) {
        return tables.computeIfAbsent(name, _ -> {
            SplittableRandom random = new SplittableRandom(seed + name.hashCode());
            MemoryTable.Builder table = MemoryTable.builder(name, schema).sortedBy(order.toArray(SortKey[]::new));
            IntStream.range(0, count).forEach(index -> table.add(row -> maker.make(index, random, row)));
            return table.build();
        });
    }
}
