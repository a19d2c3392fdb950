package dev.anabranch.sample;

import dev.anabranch.type.JavaValues;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Lays Java values out in fresh arrays of a physical form, with garbage wherever no reader may look. */
public class FormGenerator {
    /** A form, which a column takes as far as its type and values allow. */
    public enum Style {
        /** Flat arrays of 64 bits. */
        PLAIN,
        INT8,
        INT16,
        INT32,
        INT128,
        /** Rows that start in the middle of their arrays. */
        OFFSET,
        DICTIONARY,
        SELECTED,
        CONSTANT,
        /** A random choice of all those, for each column of each batch. */
        MIXED
    }

    private final Style style;
    private final Random random;
    private final ValueGenerator values;

    public FormGenerator(Style style, Random random) {
        this.style = style;
        this.random = random;
        values = new ValueGenerator(random);
    }

    /** The rows of a batch, as Java values. */
    public static List<List<@Nullable Object>> rowsOf(Batch batch) {
        List<List<@Nullable Object>> rows = new ArrayList<>(batch.rowCount());
        for (int row = 0; row < batch.rowCount(); row++) {
            List<@Nullable Object> cells = new ArrayList<>(batch.columnCount());
            for (int column = 0; column < batch.columnCount(); column++) {
                cells.add(batch.column(column).get(row));
            }
            rows.add(cells);
        }
        return rows;
    }

    public Batch batch(Schema schema, List<List<@Nullable Object>> rows) {
        Vector[] columns = new Vector[schema.size()];
        int[] shared = shuffled(rows.size());
        for (int i = 0; i < columns.length; i++) {
            Type type = schema.column(i).type();
            int[] places = !takes(Style.SELECTED, 2) ? null : random.nextBoolean() ? shared : shuffled(rows.size());
            @Nullable Object[] cells = new Object[rows.size()];
            for (int row = 0; row < cells.length; row++) {
                cells[places == null ? row : places[row]] = rows.get(row).get(i);
            }
            Vector vector = vector(type, Arrays.<@Nullable Object>asList(cells));
            columns[i] = places == null
                    ? vector
                    : new Selector()
                            .select(Batch.of(cells.length, vector), places, places.length)
                            .column(0);
        }
        return Batch.of(rows.size(), columns);
    }

    private boolean takes(Style feature, int oneInIfMixed) {
        return style == feature || (style == Style.MIXED && random.nextInt(oneInIfMixed) == 0);
    }

    private int[] shuffled(int count) {
        int[] places = new int[count];
        for (int i = 0; i < count; i++) {
            int other = random.nextInt(i + 1);
            places[i] = places[other];
            places[other] = i;
        }
        return places;
    }

    private Vector vector(Type type, List<@Nullable Object> cells) {
        int offset = !cells.isEmpty() && takes(Style.OFFSET, 2) ? 1 + random.nextInt(2) : 0;
        List<@Nullable Object> padded = new ArrayList<>();
        for (int i = 0; i < offset; i++) {
            padded.add(cells.get(random.nextInt(cells.size())));
        }
        padded.addAll(cells);
        if (!cells.isEmpty()
                && takes(Style.CONSTANT, 2)
                && cells.stream().allMatch(cell -> Objects.deepEquals(cell, cells.get(0)))) {
            return Vector.of(type, storage(type, padded.subList(0, offset + 1))).repeat(offset);
        }
        return (takes(Style.DICTIONARY, 3) ? coded(type, padded) : Vector.of(type, storage(type, padded))).from(offset);
    }

    /** The first entry may be one that no row uses. */
    private Vector coded(Type type, List<@Nullable Object> cells) {
        Map<@Nullable Object, Integer> entries = new LinkedHashMap<>();
        entries.put(values.value(type, 2), 0);
        long[] codes = new long[cells.size()];
        for (int i = 0; i < codes.length; i++) {
            codes[i] = entries.computeIfAbsent(cells.get(i), _ -> entries.size());
        }
        Dictionary dictionary =
                new Dictionary(type, storage(type, new ArrayList<@Nullable Object>(entries.keySet())), entries.size());
        return Vector.of(
                dictionary,
                inForm(codes, width(Form.holding(0, entries.size() - 1L).bits(), 32)));
    }

    private Storage storage(Type type, List<@Nullable Object> cells) {
        boolean[] nulls = new boolean[cells.size()];
        for (int i = 0; i < nulls.length; i++) {
            nulls[i] = cells.get(i) == null;
        }
        Storage storage =
                type.isBytes() ? bytes(type, cells) : type.isDouble() ? doubles(cells) : integers(type, cells);
        return cells.contains(null) || takes(Style.OFFSET, 5) ? storage.withNulls(nulls) : storage;
    }

    private static Storage bytes(Type type, List<@Nullable Object> cells) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(0xFF);
        int[] offsets = new int[cells.size() + 1];
        offsets[0] = bytes.size();
        for (int i = 0; i < cells.size(); i++) {
            Object cell = cells.get(i);
            bytes.writeBytes(
                    cell == null ? "garbage".getBytes(StandardCharsets.UTF_8) : JavaValues.toBytes(type, cell));
            offsets[i + 1] = bytes.size();
        }
        return Storage.ofBytes(bytes.toByteArray(), offsets);
    }

    private Storage doubles(List<@Nullable Object> cells) {
        double[] doubles = new double[cells.size()];
        for (int i = 0; i < doubles.length; i++) {
            Object cell = cells.get(i);
            doubles[i] = (Double) (cell == null ? values.value(Type.DOUBLE, 63) : cell);
        }
        return takes(Style.INT32, 2)
                ? Storage.of(Arrays.stream(doubles)
                        .mapToLong(Double::doubleToRawLongBits)
                        .toArray())
                : Storage.of(doubles);
    }

    private Storage integers(Type type, List<@Nullable Object> cells) {
        @Nullable BigInteger[] numbers = new BigInteger[cells.size()];
        int needed = 1;
        for (int i = 0; i < numbers.length; i++) {
            Object cell = cells.get(i);
            if (cell != null) {
                BigInteger number = type.kind() == Type.Kind.DECIMAL
                        ? JavaValues.toUnscaled(type, cell)
                        : BigInteger.valueOf(JavaValues.toWord(type, cell));
                needed = Math.max(needed, number.bitLength() + 1);
                numbers[i] = number;
            }
        }
        int bits = width(needed, type.isWide() ? 128 : 64);
        long[] highs = new long[numbers.length];
        long[] lows = new long[numbers.length];
        for (int i = 0; i < numbers.length; i++) {
            BigInteger number = numbers[i];
            number = number == null ? values.integer(bits - 1) : number;
            highs[i] = number.shiftRight(64).longValue();
            lows[i] = number.longValue();
        }
        return bits == 128 ? Storage.ofWide(highs, lows) : inForm(lows, bits);
    }

    private int width(int needed, int most) {
        int bits = Math.min(
                most,
                switch (style) {
                    case INT8 -> 8;
                    case INT16 -> 16;
                    case INT32 -> 32;
                    case INT128 -> 128;
                    case MIXED -> 8 << random.nextInt(5);
                    default -> 64;
                });
        while (bits < needed) {
            bits *= 2;
        }
        return bits;
    }

    private static Storage inForm(long[] words, int bits) {
        return Storage.of(words).copyAs(Form.valueOf("INT" + bits), words.length);
    }
}
