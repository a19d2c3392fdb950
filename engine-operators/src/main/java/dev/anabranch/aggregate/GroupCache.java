package dev.anabranch.aggregate;

import dev.anabranch.loop.Lookup;
import dev.anabranch.term.Routine;
import dev.anabranch.term.Term;
import dev.anabranch.term.Terms;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Dictionary;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds groups by array index, in front of a table, when every key has few possible values: dictionary codes, single
 * letters, or integers from a small range. The keys are the digits of the index. It only remembers what the table said, so it can be dropped whenever
 * the forms change. For one thread.
 */
final class GroupCache {
    private static final int MAX_ENTRIES = 1 << 20;

    private static final int FEW_GROUPS = 256;

    /** Filling the array pays once there has been a row for this many entries. */
    private static final int ENTRIES_PER_ROW = 4;

    /** The values that a key can have: {@code count} of them from {@code min}, or the codes of a dictionary. */
    private record Digit(@Nullable Dictionary dictionary, long min, int count) {}

    private final GroupTable table;
    private final Sizes sizes;
    private final int laneCount;
    private final long fuseAfterRows;
    private final KeyRange[] ranges;
    private final Letters[] letters;

    /** The value of each digit for the rows of the last batch. */
    private final Vector[] values;

    private final Selector selector = new Selector();
    private List<Digit> digits = List.of();
    private long rowsSeen;
    private @Nullable Lookup lookup;

    /** The address of each index's group, or else the index's complement. */
    private int[] groups = Scratch.NO_INTS;

    private int[] addresses = Scratch.NO_INTS;
    private int[] missed = Scratch.NO_INTS;

    GroupCache(GroupTable table, int keyCount, Sizes sizes, int laneCount, long fuseAfterRows) {
        this.table = table;
        this.sizes = sizes;
        this.laneCount = laneCount;
        this.fuseAfterRows = fuseAfterRows;
        ranges = new KeyRange[keyCount];
        Arrays.setAll(ranges, _ -> new KeyRange(MAX_ENTRIES));
        letters = new Letters[keyCount];
        Arrays.setAll(letters, _ -> new Letters());
        values = new Vector[keyCount];
    }

    /** Whether it is finding the groups, so that the table's slots need not be in the cache. */
    boolean isActive() {
        return lookup != null;
    }

    long bytes() {
        return (long) Integer.BYTES * groups.length;
    }

    /** The address of each row's group, valid until the next call. */
    int[] findOrAdd(Batch keys) {
        // Many keys in runs are sorted ones, which will not come again.
        Lookup byIndex =
                lookup == null && table.seesRuns() && table.store().rowCount() > FEW_GROUPS ? null : prepare(keys);
        if (byIndex == null) {
            return table.findOrAdd(keys);
        }

        addresses = Scratch.atLeast(addresses, keys.rowCount());
        if (byIndex.apply(Batch.of(keys.rowCount(), values), groups, addresses)) {
            fillMisses(keys);
        }
        return addresses;
    }

    private void fillMisses(Batch keys) {
        missed = Scratch.atLeast(missed, keys.rowCount());
        int count = 0;
        for (int row = 0; row < keys.rowCount(); row++) {
            missed[count] = row;
            count += addresses[row] >>> 31;
        }
        int[] found = table.findOrAdd(selector.select(keys, missed, count));
        for (int i = 0; i < count; i++) {
            groups[~addresses[missed[i]]] = found[i];
            addresses[missed[i]] = found[i];
        }
    }

    /** How to look these keys up, or null if the table should be asked directly. */
    private @Nullable Lookup prepare(Batch keys) {
        List<Digit> current = new ArrayList<>();
        long entries = 1;
        for (int i = 0; i < keys.columnCount(); i++) {
            Digit digit = digitOf(keys, i);
            if (digit == null || entries * digit.count > MAX_ENTRIES) {
                forget();
                return null;
            }
            entries *= digit.count;
            current.add(digit);
        }
        if (!current.equals(digits)) {
            digits = current;
            forget();
        }
        if (lookup == null && !digits.isEmpty() && rowsSeen * ENTRIES_PER_ROW > entries && affords(entries)) {
            sizes.memory().reserve(Integer.BYTES * entries);
            groups = new int[(int) entries];
            Arrays.setAll(groups, index -> ~index);
            lookup = new Lookup(index(), fuseAfterRows);
        }
        rowsSeen += keys.rowCount();
        return lookup;
    }

    private boolean affords(long entries) {
        return 2 * Integer.BYTES * entries <= sizes.tableBytes(laneCount);
    }

    /** Also sets the digit's values. */
    private @Nullable Digit digitOf(Batch keys, int column) {
        Vector given = keys.column(column);
        Dictionary dictionary = given.dictionary();
        if (dictionary != null) {
            values[column] = given.codeVector();
            return new Digit(dictionary, 0, dictionary.size());
        }
        Vector key = given.type().isBytes() ? letters[column].of(given, keys.rowCount()) : given;
        if (key == null || key.mayHaveNulls() || !key.type().isOneInteger()) {
            return null;
        }
        values[column] = key;
        if (key.storage().form() == Form.INT8 && keys.columnCount() <= 2) {
            // Few enough values that there is no need to look at them.
            return new Digit(null, Byte.MIN_VALUE, 1 << Byte.SIZE);
        }
        KeyRange range = ranges[column];
        return range.cover(key, keys.rowCount()) ? new Digit(null, range.min(), range.count()) : null;
    }

    /** The sum of each digit times its weight, plus what makes the smallest index zero. */
    private Term index() {
        long weight = 1;
        long lowest = 0;
        Term sum = new Term.Input(0, Type.BIGINT, false);
        for (int i = 0; i < digits.size(); i++) {
            if (i > 0) {
                Term digit = new Term.Input(i, Type.BIGINT, false);
                sum = Terms.apply(
                        Routine.ADD,
                        Type.BIGINT,
                        sum,
                        Terms.apply(Routine.MULTIPLY, Type.BIGINT, digit, Terms.bigint(weight)));
            }
            lowest += weight * digits.get(i).min;
            weight *= digits.get(i).count;
        }
        return lowest == 0 ? sum : Terms.apply(Routine.SUBTRACT, Type.BIGINT, sum, Terms.bigint(lowest));
    }

    /** Drops what it remembers, as it must when the table is cleared. */
    void forget() {
        lookup = null;
        rowsSeen = 0;
        if (groups.length > 0) {
            sizes.memory().release(bytes());
            groups = Scratch.NO_INTS;
        }
    }
}
