package dev.anabranch.aggregate;

import dev.anabranch.store.Address;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Ordering;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;

/**
 * Lists the rows that a quick look cannot show to lose against their group's {@link GroupStates.Extreme}. A state that is
 * still NULL has words of zero. The word after a text says how good its first bytes are, which spares the cache miss of
 * reading them. For one thread.
 */
final class Contenders {
    private final int column;

    /** All ones for a maximum, which turns the order of ranks round, and zero for a minimum. */
    private final long flip;

    private int[] listed = Scratch.NO_INTS;
    private int[] positions = Scratch.NO_INTS;
    private long[] words = Scratch.NO_LONGS;

    Contenders(GroupStates.Extreme extreme) {
        column = extreme.column();
        flip = extreme.isMax() ? -1 : 0;
    }

    /** Whether a value wins if {@code comparison} is that of the best so far with it. */
    boolean wins(int comparison) {
        return flip == 0 ? comparison > 0 : comparison < 0;
    }

    /** The last list. */
    int[] rows() {
        return listed;
    }

    /** Returns the length of the list. When all rows are in one group, only the best of them is in it. */
    int list(Vector value, int rows, int[] addresses, RowStore store) {
        listed = Scratch.atLeast(listed, rows);
        words = Scratch.atLeast(words, rows);
        positions = value.positions(null, 0, rows, positions);
        boolean isText = value.type().isBytes();
        if (store.rowCount() > 1) {
            return isText ? listTexts(value, rows, addresses, store) : listNumbers(value, rows, addresses, store);
        }
        int best = isText ? bestText(value, rows) : bestNumber(value, rows);
        listed[0] = best;
        return best < 0 ? 0 : 1;
    }

    private int bestNumber(Vector value, int rows) {
        value.readLongs(rows, words);
        long[] lows = words;
        long[] highs = value.storage().form() == Form.INT128 ? value.storage().highs() : null;
        boolean[] nulls = value.storage().nulls();
        // The first word decides, unless it ties. A low half has no sign.
        long bestFirst = Long.MAX_VALUE;
        long bestLow = Long.MAX_VALUE;
        int best = -1;
        for (int row = 0; row < rows; row++) {
            long first = (highs == null ? lows[row] : highs[positions[row]]) ^ flip;
            if (first <= bestFirst && (nulls == null || !nulls[positions[row]])) {
                long low = lows[row] ^ flip ^ Long.MIN_VALUE;
                if (first < bestFirst || low < bestLow || best < 0) {
                    bestFirst = first;
                    bestLow = low;
                    best = row;
                }
            }
        }
        return best;
    }

    private int bestText(Vector value, int rows) {
        byte[] bytes = value.bytes();
        int[] offsets = value.storage().offsets();
        boolean[] nulls = value.storage().nulls();
        long bestRank = Long.MAX_VALUE;
        int bestStart = 0;
        int bestEnd = 0;
        int best = -1;
        for (int row = 0; row < rows; row++) {
            int position = positions[row];
            if (nulls == null || !nulls[position]) {
                int start = offsets[position];
                int end = offsets[position + 1];
                long rank = Ordering.rank(bytes, start, end) ^ flip;
                if (rank <= bestRank
                        && (best < 0 || wins(Ordering.compare(bytes, bestStart, bestEnd, bytes, start, end)))) {
                    bestRank = rank;
                    bestStart = start;
                    bestEnd = end;
                    best = row;
                }
            }
        }
        return best;
    }

    private int listNumbers(Vector value, int rows, int[] addresses, RowStore store) {
        value.readLongs(rows, words);
        long[] highs = value.storage().form() == Form.INT128 ? value.storage().highs() : null;
        long[][] pages = store.pages();
        int word = store.layout().word(column);
        int count = 0;
        for (int row = 0; row < rows; row++) {
            long[] page = pages[Address.page(addresses[row])];
            int at = Address.word(addresses[row]) + word;
            long high = highs == null ? words[row] >> 63 : highs[positions[row]];
            if (wins(Ordering.compare(page[at + 1], page[at], high, words[row])) || (page[at] | page[at + 1]) == 0) {
                listed[count++] = row;
            }
        }
        return count;
    }

    private int listTexts(Vector value, int rows, int[] addresses, RowStore store) {
        long[] bestMerits = words;
        store.readWords(addresses, 0, rows, meritWord(store), bestMerits, 0);
        byte[] bytes = value.bytes();
        int[] offsets = value.storage().offsets();
        int count = 0;
        for (int row = 0; row < rows; row++) {
            long merit = merit(bytes, offsets[positions[row]], offsets[positions[row] + 1]);
            listed[count] = row;
            count += Long.compareUnsigned(merit, bestMerits[row]) >= 0 ? 1 : 0;
        }
        return count;
    }

    /** A text's rank as a number without a sign, which is greater for a better one. */
    private long merit(byte[] bytes, int start, int end) {
        return Ordering.rank(bytes, start, end) ^ flip ^ Long.MAX_VALUE;
    }

    private int meritWord(RowStore store) {
        return store.layout().word(column + 1);
    }

    /** Makes a row's value the best of its group. */
    void crown(Vector value, int row, RowStore store, int group) {
        store.set(group, column, value, row);
        if (value.type().isBytes()) {
            store.setWord(group, meritWord(store), merit(value.bytes(), value.start(row), value.end(row)));
        }
    }
}
