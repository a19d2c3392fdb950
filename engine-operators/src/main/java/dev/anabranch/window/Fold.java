package dev.anabranch.window;

import dev.anabranch.function.WindowFunction;
import dev.anabranch.term.Accumulator;
import dev.anabranch.type.Ordering;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;

/**
 * An aggregate of a stored column, as a state of a few words into which rows and other states are folded in any order.
 * The first word counts the values, and the empty state is all zeros. For one thread.
 */
abstract class Fold {
    final ColumnCursor column;
    final int width;

    Fold(ColumnCursor column, int width) {
        this.column = column;
        this.width = width;
    }

    /** The fold that gives a function of a column. */
    static Fold of(WindowFunction.Kind kind, ColumnCursor column) {
        return switch (kind) {
            case COUNT -> new Count(column);
            case MIN, MAX -> new Extreme(column, kind == WindowFunction.Kind.MAX);
            default -> new Sum(column);
        };
    }

    /** Folds in the rows between two positions. */
    final void add(long[] states, int at, long from, long to) {
        for (long position = from; position < to; ) {
            ColumnCursor.Values values = column.at(position);
            Vector vector = values.vector;
            boolean[] nulls = vector.storage().nulls();
            long first = values.first;
            int end = values.rowAt(Math.min(to, values.end));
            for (int row = values.rowAt(position); row < end; row++) {
                if (nulls == null || !nulls[row]) {
                    addValue(states, at, vector, row, first + row);
                    states[at]++;
                }
            }
            position = first + end;
        }
    }

    final void merge(long[] states, int at, long[] others, int otherAt) {
        if (others[otherAt] > 0) {
            mergeValues(states, at, others, otherAt);
            states[at] += others[otherAt];
        }
    }

    abstract void addValue(long[] states, int at, Vector values, int row, long position);

    abstract void mergeValues(long[] states, int at, long[] others, int otherAt);

    /** Only counts. */
    private static final class Count extends Fold {
        Count(ColumnCursor column) {
            super(column, 1);
        }

        @Override
        void addValue(long[] states, int at, Vector values, int row, long position) {}

        @Override
        void mergeValues(long[] states, int at, long[] others, int otherAt) {}
    }

    /** The count, then the words of {@link Accumulator#SUM} or {@link Accumulator#SUM_DOUBLE}. */
    private static final class Sum extends Fold {
        private final boolean isDouble;
        private final boolean isWide;

        Sum(ColumnCursor column) {
            super(column, column.type().isDouble() ? 2 : column.type().isWide() ? 5 : 3);
            isDouble = column.type().isDouble();
            isWide = column.type().isWide();
        }

        @Override
        void addValue(long[] states, int at, Vector values, int row, long position) {
            long value = values.getLong(row);
            if (isDouble) {
                Accumulator.Methods.sumDouble(states, at + 1, Double.longBitsToDouble(value));
            } else if (isWide) {
                Accumulator.Methods.sumWide(states, at + 1, values.getHigh(row), value);
            } else {
                Accumulator.Methods.sum(states, at + 1, value);
            }
        }

        @Override
        void mergeValues(long[] states, int at, long[] others, int otherAt) {
            if (isDouble) {
                Accumulator.Methods.sumDouble(states, at + 1, Double.longBitsToDouble(others[otherAt + 1]));
                return;
            }
            for (int i = 1; i < width; i += 2) {
                Accumulator.Methods.sum(states, at + i, others[otherAt + i]);
                states[at + i + 1] += others[otherAt + i + 1];
            }
        }
    }

    /**
     * The count, the position of the first row with the least or the greatest value, and that value's leading rank. The
     * row itself is read again only where ranks tie and do not tell all.
     */
    private static final class Extreme extends Fold {
        private final Type type;
        private final boolean isMax;

        Extreme(ColumnCursor column, boolean isMax) {
            super(column, 3);
            this.isMax = isMax;
            type = column.type();
        }

        @Override
        void addValue(long[] states, int at, Vector values, int row, long position) {
            consider(states, at, position, rank(values, row));
        }

        private long rank(Vector values, int row) {
            if (type.isBytes()) {
                return Ordering.rank(values.bytes(), values.start(row), values.end(row));
            }
            return type.isWide()
                    ? values.getHigh(row)
                    : type.isDouble() ? Ordering.rank(values.getDouble(row)) : values.getLong(row);
        }

        @Override
        void mergeValues(long[] states, int at, long[] others, int otherAt) {
            consider(states, at, others[otherAt + 1], others[otherAt + 2]);
        }

        private void consider(long[] states, int at, long position, long rank) {
            int result = Long.compare(rank, states[at + 2]);
            if (states[at] > 0 && result == 0 && (type.isWide() || (type.isBytes() && Ordering.continues(rank)))) {
                ColumnCursor.Values these = column.at(position);
                ColumnCursor.Values best = column.at(states[at + 1]);
                result = these.vector.compare(these.rowAt(position), best.vector, best.rowAt(states[at + 1]));
            }
            if (states[at] == 0 || (result == 0 ? position < states[at + 1] : (result > 0) == isMax)) {
                states[at + 1] = position;
                states[at + 2] = rank;
            }
        }
    }
}
