package dev.anabranch.window;

import dev.anabranch.sort.KeyRanks;
import dev.anabranch.store.RowStore;
import dev.anabranch.term.Accumulator;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.util.List;

/**
 * An aggregate of a stored column, as a state of a few words into which rows and other states are folded in any order.
 * The first word counts the values, and the empty state is all zeros. Immutable.
 */
abstract class Fold {
    final RowStore store;
    final int column;
    final int width;

    Fold(RowStore store, int column, int width) {
        this.store = store;
        this.column = column;
        this.width = width;
    }

    final void add(long[] states, int at, int address) {
        if (!store.isNull(address, column)) {
            addValue(states, at, address);
            states[at]++;
        }
    }

    final void merge(long[] states, int at, long[] others, int otherAt) {
        if (others[otherAt] > 0) {
            mergeValues(states, at, others, otherAt);
            states[at] += others[otherAt];
        }
    }

    abstract void addValue(long[] states, int at, int address);

    abstract void mergeValues(long[] states, int at, long[] others, int otherAt);

    /** Only counts. */
    static final class Count extends Fold {
        Count(RowStore store, int column) {
            super(store, column, 1);
        }

        @Override
        void addValue(long[] states, int at, int address) {}

        @Override
        void mergeValues(long[] states, int at, long[] others, int otherAt) {}
    }

    /** The count, then the words of {@link Accumulator#SUM} or {@link Accumulator#SUM_DOUBLE}. */
    static final class Sum extends Fold {
        private final Type type;
        private final int word;

        Sum(RowStore store, int column) {
            super(store, column, widthFor(store.layout().type(column)));
            type = store.layout().type(column);
            word = store.layout().word(column);
        }

        private static int widthFor(Type type) {
            return type.isDouble() ? 2 : type.isWide() ? 5 : 3;
        }

        @Override
        void addValue(long[] states, int at, int address) {
            long value = store.word(address, word);
            if (type.isDouble()) {
                Accumulator.Methods.sumDouble(states, at + 1, Double.longBitsToDouble(value));
            } else if (type.isWide()) {
                Accumulator.Methods.sumWide(states, at + 1, store.word(address, word + 1), value);
            } else {
                Accumulator.Methods.sum(states, at + 1, value);
            }
        }

        @Override
        void mergeValues(long[] states, int at, long[] others, int otherAt) {
            if (type.isDouble()) {
                Accumulator.Methods.sumDouble(states, at + 1, Double.longBitsToDouble(others[otherAt + 1]));
                return;
            }
            for (int i = 1; i < width; i += 2) {
                Accumulator.Methods.sum(states, at + i, others[otherAt + i]);
                states[at + i + 1] += others[otherAt + i + 1];
            }
        }
    }

    /** The count, then the address of the row with the least or the greatest value. */
    static final class Extreme extends Fold {
        private final KeyRanks order;

        Extreme(RowStore store, int column, boolean isMax) {
            super(store, column, 2);
            String name = store.layout().schema().column(column).name();
            order = new KeyRanks(store.layout(), List.of(new SortKey(name, isMax, false)));
        }

        @Override
        void addValue(long[] states, int at, int address) {
            if (states[at] == 0 || order.compare(store, 0, address, (int) states[at + 1]) < 0) {
                states[at + 1] = address;
            }
        }

        @Override
        void mergeValues(long[] states, int at, long[] others, int otherAt) {
            addValue(states, at, (int) others[otherAt + 1]);
        }
    }
}
