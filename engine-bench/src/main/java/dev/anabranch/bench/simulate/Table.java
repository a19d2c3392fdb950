package dev.anabranch.bench.simulate;

import dev.anabranch.bench.harness.Dice;
import dev.anabranch.bench.random.RandomValues;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Random rows in splits of uneven size. Every table and every sub-plan has the same columns, so that any step can
 * follow any other: {@code k}, a skewed key, {@code j}, a second key, and {@code v}, a number.
 *
 * @param mostPerKey the rows that share the commonest {@code k}
 */
record Table(Schema schema, List<List<List<@Nullable Object>>> parts, List<SortKey> order, int rows, int mostPerKey)
        implements TableSource {
    /** Values are drawn by their rank in their type's order. */
    private static final int RANKS = 40;

    private static final int NULL_RANK = -1;

    private static final Map<Type, List<Object>> KEYS = new ConcurrentHashMap<>();

    static final int MOST_KEYS = RANKS + 1;

    static Schema randomSchema(Dice dice) {
        return Schema.of(
                Column.nullable("k", dice.pick(RandomValues.TYPES)),
                Column.nullable("j", dice.pick(RandomValues.TYPES)),
                Column.notNull("v", Type.BIGINT));
    }

    /** A table whose keys are mostly one value, or drawn from a few or from many. */
    static Table skewed(Dice dice, Schema schema, List<SortKey> order) {
        int spread = dice.upTo(RANKS);
        int hot = dice.oneIn(2) ? dice.below(RANKS) : NULL_RANK;
        int[] keys = IntStream.range(0, dice.oneIn(20) ? dice.below(3) : dice.between(20, 160))
                .map(row -> hot == NULL_RANK || dice.oneIn(5) ? rank(dice, schema.column("k"), spread) : hot)
                .toArray();
        return of(dice, schema, order, keys);
    }

    /** A table that has most keys once, so that a join to it grows little. */
    static Table dimension(Dice dice, Schema schema, List<SortKey> order) {
        int ranks = schema.column("k").type().equals(Type.BOOLEAN) ? 2 : RANKS;
        int[] keys = IntStream.range(NULL_RANK, ranks)
                .flatMap(key -> IntStream.of(key, key).limit(dice.oneIn(4) ? dice.below(3) : 1))
                .toArray();
        return of(dice, schema, order, keys);
    }

    private static Table of(Dice dice, Schema schema, List<SortKey> order, int[] keys) {
        List<int[]> ranks = new ArrayList<>();
        for (int key : keys) {
            int[] row = {clamp(schema.column("k"), key), rank(dice, schema.column("j"), RANKS), ranks.size()};
            ranks.add(dice.below(ranks.size() + 1), row);
        }
        List<List<@Nullable Object>> rows = sortedValues(schema, order, ranks);
        List<List<List<@Nullable Object>>> splits = new ArrayList<>();
        int longest = dice.upTo(80);
        for (int from = 0, to; from < rows.size(); from = to) {
            to = Math.min(rows.size(), from + dice.between(0, longest + 1));
            splits.add(rows.subList(from, to));
        }
        Map<Integer, Integer> perKey = new HashMap<>();
        ranks.forEach(row -> perKey.merge(row[0], 1, Integer::sum));
        return new Table(
                schema, splits, order, rows.size(), perKey.values().stream().reduce(0, Math::max));
    }

    /** Bounds for a range exchange, in order and perhaps equal. */
    static List<List<@Nullable Object>> bounds(Dice dice, Schema schema, List<SortKey> keys, int count) {
        Schema columns =
                Schema.of(keys.stream().map(key -> schema.column(key.column())).toList());
        int spread = dice.upTo(RANKS);
        List<int[]> ranks = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ranks.add(columns.columns().stream()
                    .mapToInt(column -> rank(dice, column, spread))
                    .toArray());
        }
        return sortedValues(columns, keys, ranks);
    }

    private static int rank(Dice dice, Column column, int spread) {
        return column.isNullable() && dice.oneIn(12) ? NULL_RANK : clamp(column, dice.below(spread));
    }

    private static int clamp(Column column, int rank) {
        return column.type().equals(Type.BOOLEAN) ? Math.min(1, rank) : rank;
    }

    private static List<List<@Nullable Object>> sortedValues(Schema schema, List<SortKey> order, List<int[]> ranks) {
        // The sort is stable, so the key that is sorted by last counts most.
        for (int i = order.size() - 1; i >= 0; i--) {
            SortKey key = order.get(i);
            int column = schema.indexOf(key.column());
            int ofNull = key.nullsFirst() ? Integer.MIN_VALUE : Integer.MAX_VALUE;
            ranks.sort(Comparator.comparingInt(
                    row -> row[column] == NULL_RANK ? ofNull : key.descending() ? -row[column] : row[column]));
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (int[] row : ranks) {
            List<@Nullable Object> values = new ArrayList<>();
            for (int i = 0; i < row.length; i++) {
                values.add(row[i] == NULL_RANK ? null : value(schema.column(i), row[i]));
            }
            rows.add(values);
        }
        return rows;
    }

    /** The number rises evenly. Keys are the same for every table and bound of a type, so that they meet. */
    private static Object value(Column column, int rank) {
        return column.name().equals("v")
                ? (Object) ((rank - 3) * 7919L)
                : KEYS.computeIfAbsent(column.type(), Table::keysOf).get(rank);
    }

    /** Different values in their order. Some texts are larger than a page, and many differ only past eight bytes. */
    private static List<Object> keysOf(Type type) {
        Dice dice = new Dice(0);
        Set<Object> keys = new TreeSet<>(RandomValues.order(type, SortKey.asc("k")));
        while (keys.size() < (type.equals(Type.BOOLEAN) ? 2 : RANKS)) {
            keys.add(RandomValues.draw(dice, type, dice.oneIn(8) ? 5_000 : 100, true));
        }
        return List.copyOf(keys);
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        List<Split> splits = new ArrayList<>();
        for (List<List<@Nullable Object>> part : parts) {
            splits.add(() -> request.readRows(RandomValues.cursor(part.iterator())));
        }
        return splits;
    }
}
