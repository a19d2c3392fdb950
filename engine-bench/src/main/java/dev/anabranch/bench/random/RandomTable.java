package dev.anabranch.bench.random;

import dev.anabranch.bench.harness.Dice;
import dev.anabranch.expression.Expression;
import dev.anabranch.sample.FormGenerator;
import dev.anabranch.source.Bounds;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A random table, which gives its rows to the engine in a different physical form from batch to batch. */
public final class RandomTable implements TableSource {
    private static final int TABLES = 4;
    private static final List<Integer> SIZES = List.of(0, 1, 5, 20, 20, 60, 60, 200);
    private static final List<Integer> LARGE_SIZES = List.of(60, 2_000, 8_000, 12_000);

    private final String name;
    private final Schema schema;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();
    private final List<SortKey> order;
    private final OptionalLong statedRows;
    private final List<List<Batch>> layouts;
    private final MemoryTable copy;

    private RandomTable(String name, Dice dice, int size) {
        this.name = name;
        List<Type> types = new ArrayList<>(List.of(Type.INT, Type.VARCHAR));
        types.addAll(dice.some(RandomValues.TYPES, dice.between(1, 4)));
        schema = Schema.of(IntStream.range(0, types.size())
                .mapToObj(i -> new Column("c" + i, types.get(i), !dice.oneIn(3)))
                .toList());
        for (int count = size; count > 0; count--) {
            rows.add(new ArrayList<>());
        }
        schema.columns().forEach(column -> fill(column, dice));
        int sorted = dice.below(schema.size());
        order = dice.oneIn(3)
                ? List.of(new SortKey(schema.column(sorted).name(), dice.oneIn(4), dice.oneIn(4)))
                : List.of();
        order.forEach(key -> rows.sort(Comparator.<List<@Nullable Object>, @Nullable Object>comparing(
                row -> row.get(sorted), RandomValues.order(types.get(sorted), key))));
        // Some plans are only made for tables that claim to be large.
        statedRows = dice.pick(List.of(OptionalLong.empty(), OptionalLong.of(size), OptionalLong.of(size * 100_000L)));
        layouts = List.of(layOut(dice), layOut(dice), layOut(dice));
        MemoryTable.Builder builder = MemoryTable.builder(name, schema);
        rows.forEach(row -> builder.addRow(row.toArray()));
        copy = builder.build();
    }

    /** A few tables, which either have a handful of rows or are {@code large} enough to outgrow a small memory limit. */
    public static List<RandomTable> some(Dice dice, boolean large) {
        return IntStream.range(0, TABLES)
                .mapToObj(i -> new RandomTable("t" + i, dice, large ? LARGE_SIZES.get(i) : dice.pick(SIZES)))
                .toList();
    }

    private void fill(Column column, Dice dice) {
        int spread = dice.pick(rows.size() > 1_000 ? List.of(12, 5_000, 5_000, 50_000) : List.of(3, 12, 300));
        boolean hasExtremes = dice.oneIn(3);
        int nullsInTen = column.isNullable() ? dice.pick(List.of(0, 1, 3, 9)) : 0;
        Object hot = dice.oneIn(4) ? RandomValues.draw(dice, column.type(), spread, false) : null;
        for (List<@Nullable Object> row : rows) {
            Object value =
                    hot != null && !dice.oneIn(5) ? hot : RandomValues.draw(dice, column.type(), spread, hasExtremes);
            row.add(dice.below(10) < nullsInTen ? null : value);
        }
    }

    int size() {
        return rows.size();
    }

    /** The same rows, in the forms that a {@link MemoryTable} chooses. */
    public MemoryTable copy() {
        return copy;
    }

    List<List<@Nullable Object>> rows() {
        return rows;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public List<SortKey> order() {
        return order;
    }

    @Override
    public OptionalLong rowCount() {
        return statedRows;
    }

    @Override
    public Optional<Bounds> bounds(String column) {
        return copy.bounds(column);
    }

    @Override
    public OptionalDouble selectivity(Expression condition) {
        return OptionalDouble.of(0.5);
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        return layouts.get(request.batchRows() % layouts.size()).stream()
                .<Split>map(batch -> () -> request.readBatch(batch))
                .toList();
    }

    private List<Batch> layOut(Dice dice) {
        FormGenerator forms = new FormGenerator(FormGenerator.Style.MIXED, new Random(dice.seed()));
        List<Batch> batches = new ArrayList<>();
        for (int from = 0, to = 0; from < rows.size(); from = to) {
            to = Math.min(rows.size(), from + dice.between(1, Math.max(40, rows.size() / 20)));
            batches.add(forms.batch(schema, rows.subList(from, to)));
        }
        return batches;
    }
}
