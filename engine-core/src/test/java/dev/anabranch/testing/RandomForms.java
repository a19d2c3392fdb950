package dev.anabranch.testing;

import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Dictionary;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays Java values out in a seeded choice of physical form, with garbage wherever no reader may look. */
public final class RandomForms {
    private final Random random;
    private final RandomValues values;

    public RandomForms(Random random) {
        this.random = random;
        values = new RandomValues(random);
    }

    /** The rows of a batch, as Java values. */
    public static List<List<Object>> rowsOf(Batch batch) {
        return IntStream.range(0, batch.rowCount())
                .mapToObj(row -> IntStream.range(0, batch.columnCount())
                        .mapToObj(column -> batch.column(column).get(row))
                        .toList())
                .toList();
    }

    /** Rows in a shape whose {@code equals} looks into byte strings. */
    public static List<List<Object>> comparable(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream()
                        .map(value ->
                                value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value)
                        .toList())
                .toList();
    }

    public Batch batch(Schema schema, List<List<Object>> rows) {
        Vector[] columns = new Vector[schema.size()];
        int[] shared = shuffled(rows.size());
        for (int i = 0; i < columns.length; i++) {
            int column = i;
            List<Object> cells = rows.stream().map(row -> row.get(column)).toList();
            Type type = schema.column(i).type();
            int choice = random.nextInt(4);
            if (choice < 2) {
                columns[i] = vector(type, cells);
            } else {
                int[] places = choice == 2 ? shared : shuffled(rows.size());
                Object[] moved = new Object[cells.size()];
                for (int row = 0; row < moved.length; row++) {
                    moved[places[row]] = cells.get(row);
                }
                Batch whole = Batch.of(moved.length, vector(type, Arrays.asList(moved)));
                columns[i] = new Selector().select(whole, places, places.length).column(0);
            }
        }
        return Batch.of(rows.size(), columns);
    }

    private int[] shuffled(int count) {
        List<Integer> places = new ArrayList<>(IntStream.range(0, count).boxed().toList());
        Collections.shuffle(places, random);
        return places.stream().mapToInt(Integer::intValue).toArray();
    }

    private Vector vector(Type type, List<Object> cells) {
        int offset = cells.isEmpty() ? 0 : random.nextInt(3);
        List<Object> padded = new ArrayList<>();
        for (int i = 0; i < offset; i++) {
            padded.add(values.pick(cells));
        }
        padded.addAll(cells);
        if (!cells.isEmpty()
                && cells.stream().allMatch(cell -> Objects.deepEquals(cell, cells.get(0)))
                && random.nextBoolean()) {
            return Vector.of(type, storage(type, padded)).repeat(offset);
        }
        return (random.nextInt(3) == 0 ? coded(type, padded) : Vector.of(type, storage(type, padded))).from(offset);
    }

    /** The first entry may be one that no row uses. */
    private Vector coded(Type type, List<Object> cells) {
        List<Object> entries = Stream.concat(Stream.of(values.value(type, 2)), cells.stream())
                .distinct()
                .toList();
        Storage codes = narrowed(cells.stream().mapToLong(entries::indexOf).toArray(), 32);
        return Vector.of(new Dictionary(type, storage(type, entries), entries.size()), codes);
    }

    private Storage storage(Type type, List<Object> cells) {
        boolean[] nulls = new boolean[cells.size()];
        for (int i = 0; i < nulls.length; i++) {
            nulls[i] = cells.get(i) == null;
        }
        Storage storage = type.isBytes() ? bytes(cells) : type.isDouble() ? doubles(cells) : integers(type, cells);
        return cells.stream().anyMatch(Objects::isNull) || random.nextInt(5) == 0 ? storage.withNulls(nulls) : storage;
    }

    private static Storage bytes(List<Object> cells) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(0xFF);
        int[] offsets = new int[cells.size() + 1];
        offsets[0] = bytes.size();
        for (int i = 0; i < cells.size(); i++) {
            Object cell = Objects.requireNonNullElse(cells.get(i), "garbage");
            bytes.writeBytes(cell instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) cell);
            offsets[i + 1] = bytes.size();
        }
        return Storage.ofBytes(bytes.toByteArray(), offsets);
    }

    private Storage doubles(List<Object> cells) {
        double[] doubles = cells.stream()
                .mapToDouble(cell -> (Double) (cell == null ? values.value(Type.DOUBLE, 63) : cell))
                .toArray();
        return random.nextBoolean()
                ? Storage.of(doubles)
                : Storage.of(Arrays.stream(doubles)
                        .mapToLong(Double::doubleToRawLongBits)
                        .toArray());
    }

    private Storage integers(Type type, List<Object> cells) {
        int needed = cells.stream()
                .filter(Objects::nonNull)
                .mapToInt(cell -> digits(cell).bitLength() + 1)
                .max()
                .orElse(1);
        int bits = width(needed, type.isWide() ? 128 : 64);
        List<BigInteger> numbers = cells.stream()
                .map(cell -> cell == null ? values.integer(bits - 1) : digits(cell))
                .toList();
        long[] lows = numbers.stream().mapToLong(BigInteger::longValue).toArray();
        return bits == 128
                ? Storage.ofWide(
                        numbers.stream()
                                .mapToLong(n -> n.shiftRight(64).longValue())
                                .toArray(),
                        lows)
                : inForm(lows, bits);
    }

    private Storage narrowed(long[] codes, int mostBits) {
        return inForm(
                codes,
                width(BigInteger.valueOf(Arrays.stream(codes).max().orElse(0)).bitLength() + 1, mostBits));
    }

    private int width(int needed, int most) {
        return values.pick(Stream.of(8, 16, 32, 64, 128)
                .filter(bits -> bits >= needed && bits <= most)
                .toList());
    }

    private static Storage inForm(long[] words, int bits) {
        return Storage.of(words).copyAs(Form.valueOf("INT" + bits), words.length);
    }

    /** The integer that stands for a value of a fixed-width type other than DOUBLE. */
    public static BigInteger digits(Object value) {
        if (value instanceof Boolean truth) {
            return truth ? BigInteger.ONE : BigInteger.ZERO;
        } else if (value instanceof LocalDate date) {
            return BigInteger.valueOf(date.toEpochDay());
        } else if (value instanceof LocalDateTime time) {
            return BigInteger.valueOf(time.toEpochSecond(ZoneOffset.UTC))
                    .multiply(BigInteger.valueOf(1_000_000))
                    .add(BigInteger.valueOf(time.getLong(ChronoField.MICRO_OF_SECOND)));
        }
        return RandomValues.exact(value).unscaledValue();
    }
}
