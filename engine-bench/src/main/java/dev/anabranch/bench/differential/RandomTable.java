package dev.anabranch.bench.differential;

import dev.anabranch.bench.harness.Dice;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Dictionary;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A random table, which gives its rows to the engine in a different physical form from batch to batch. */
final class RandomTable implements TableSource {
    private static final List<Integer> SIZES = List.of(0, 1, 5, 20, 20, 60, 60, 200);

    private final String name;
    private final Schema schema;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();
    private final long seed;

    RandomTable(String name, Dice dice) {
        this.name = name;
        seed = dice.seed();
        List<Type> types = new ArrayList<>(List.of(Type.INT, Type.VARCHAR));
        types.addAll(dice.some(RandomValues.TYPES, dice.between(1, 4)));
        schema = Schema.of(IntStream.range(0, types.size())
                .mapToObj(i -> new Column("c" + i, types.get(i), !dice.oneIn(3)))
                .toList());
        for (int count = dice.pick(SIZES); count > 0; count--) {
            rows.add(new ArrayList<>());
        }
        schema.columns().forEach(column -> fill(column, dice));
    }

    private void fill(Column column, Dice dice) {
        int spread = dice.pick(List.of(3, 12, 300));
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

    MemoryTable toMemoryTable() {
        MemoryTable.Builder builder = MemoryTable.builder(name, schema);
        rows.forEach(row -> builder.addRow(row.toArray()));
        return builder.build();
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
    public List<Split> splits(ScanRequest request) {
        Dice dice = new Dice(seed + request.batchRows());
        List<Split> splits = new ArrayList<>();
        for (int from = 0, to = 0; from < rows.size(); from = to) {
            to = Math.min(rows.size(), from + dice.between(1, 40));
            List<List<@Nullable Object>> part = rows.subList(from, to);
            Batch batch = Batch.of(
                    part.size(),
                    IntStream.range(0, schema.size())
                            .mapToObj(i -> inSomeForm(part, i, dice))
                            .toArray(Vector[]::new));
            splits.add(() -> request.readBatch(batch));
        }
        return splits;
    }

    /** The values stored in a shuffled order and found through codes or a selection, or else flat or constant. */
    private Vector inSomeForm(List<List<@Nullable Object>> part, int column, Dice dice) {
        Type type = schema.column(column).type();
        int count = part.size();
        List<Integer> places = IntStream.range(0, count).boxed().toList();
        boolean shuffled = dice.oneIn(2);
        List<Integer> stored = shuffled ? dice.some(places, count) : places;
        VectorBuffer values = new VectorBuffer(type);
        stored.forEach(row -> values.append(part.get(row).get(column)));
        Storage storage = reshape(values, dice);
        Vector flat = Vector.of(type, storage);
        if (!shuffled) {
            return part.stream()
                            .allMatch(row ->
                                    Objects.equals(row.get(column), part.get(0).get(column)))
                    ? flat.repeat(0)
                    : flat;
        }
        int[] positions = places.stream().mapToInt(stored::indexOf).toArray();
        return dice.oneIn(2)
                ? new Selector().select(Batch.of(count, flat), positions, count).column(0)
                : Vector.of(
                        new Dictionary(type, storage, count),
                        Storage.of(positions).copyAs(dice.pick(List.of(Form.INT8, Form.INT16, Form.INT32)), count));
    }

    private static Storage reshape(VectorBuffer values, Dice dice) {
        Vector vector = values.vector();
        Storage storage = vector.storage();
        if (storage.form() != Form.INT64) {
            return storage;
        } else if (values.type().isDouble()) {
            return dice.oneIn(2)
                    ? storage
                    : Storage.of(IntStream.range(0, values.size())
                                    .mapToDouble(vector::getDouble)
                                    .toArray())
                            .withNulls(storage.nulls());
        }
        LongSummaryStatistics range =
                IntStream.range(0, values.size()).mapToLong(vector::getLong).summaryStatistics();
        int least = Form.holding(range.getMin(), range.getMax()).bits();
        int most = values.type().isWide() ? Form.INT128.bits() : Long.SIZE;
        return storage.copyAs(
                dice.pick(Stream.of(Form.INT8, Form.INT16, Form.INT32, Form.INT64, Form.INT128)
                        .filter(form -> form.bits() >= least && form.bits() <= most)
                        .toList()),
                values.size());
    }
}
