package dev.anabranch.table;

import dev.anabranch.type.Type;
import dev.anabranch.vector.Dictionary;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps a column of byte strings as codes into one dictionary while its values repeat enough, or else as they are. */
final class TextEncoder implements ColumnEncoder {
    private static final int MAX_ENTRIES = Short.MAX_VALUE;
    private static final int MAX_DICTIONARY_BYTES = 16 << 20;
    private static final int FEWEST_ROWS_PER_ENTRY = 2;

    private final Type type;
    private final VectorBuffer entries;
    private final Map<ByteBuffer, Short> codeOfValue = new HashMap<>();
    private short codeOfNull = -1;
    private long rowCount;

    // Splits are coded until the dictionary is given up, and plain from then on.
    private final List<short[]> coded = new ArrayList<>();
    private final List<Vector> plain = new ArrayList<>();

    TextEncoder(Type type) {
        this.type = type;
        entries = new VectorBuffer(type);
    }

    @Override
    public void add(VectorBuffer split) {
        rowCount += split.size();
        if (!plain.isEmpty() || !tryToCode(split.vector(), split.size())) {
            giveUpDictionary();
            plain.add(Vector.of(type, copy(split)));
        }
    }

    private boolean tryToCode(Vector values, int count) {
        short[] codes = new short[count];
        for (int row = 0; row < count; row++) {
            if (entries.size() == MAX_ENTRIES || entries.textBytes() > MAX_DICTIONARY_BYTES) {
                return false;
            }
            codes[row] = codeOf(values, row);
        }
        coded.add(codes);
        return true;
    }

    private short codeOf(Vector values, int row) {
        short next = (short) entries.size();
        if (values.isNull(row)) {
            if (codeOfNull < 0) {
                codeOfNull = next;
                entries.appendNull();
            }
            return codeOfNull;
        }
        int start = values.start(row);
        int end = values.end(row);
        Short code = codeOfValue.get(ByteBuffer.wrap(values.bytes(), start, end - start));
        if (code != null) {
            return code;
        }
        codeOfValue.put(ByteBuffer.wrap(Arrays.copyOfRange(values.bytes(), start, end)), next);
        entries.append(values, row);
        return next;
    }

    private void giveUpDictionary() {
        Dictionary dictionary = new Dictionary(type, entries.vector().storage(), entries.size());
        VectorBuffer decoded = new VectorBuffer(type);
        for (short[] codes : coded) {
            decoded.clear();
            decoded.append(Vector.of(dictionary, Storage.of(codes)), null, 0, codes.length);
            plain.add(Vector.of(type, copy(decoded)));
        }
        coded.clear();
        codeOfValue.clear();
    }

    private static Storage copy(VectorBuffer values) {
        boolean[] nulls = values.vector().storage().nulls();
        return Storage.ofBytes(
                        Arrays.copyOf(values.bytes(0), values.textBytes()),
                        Arrays.copyOf(values.offsets(), values.size() + 1))
                .withNulls(nulls == null ? null : Arrays.copyOf(nulls, values.size()))
                .checkedOnce();
    }

    @Override
    public List<Vector> finish() {
        if ((long) entries.size() * FEWEST_ROWS_PER_ENTRY > rowCount) {
            giveUpDictionary();
        }
        if (coded.isEmpty()) {
            return List.copyOf(plain);
        }
        Dictionary dictionary = new Dictionary(type, copy(entries), entries.size());
        Form form = Form.holding(0, entries.size() - 1L);
        return coded.stream()
                .map(codes -> Vector.of(
                        dictionary, Storage.of(codes).copyAs(form, codes.length).checkedOnce()))
                .toList();
    }
}
