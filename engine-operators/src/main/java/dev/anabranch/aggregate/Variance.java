package dev.anabranch.aggregate;

import dev.anabranch.function.AggregateFunction;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;

/**
 * Variances and standard deviations. The state is a count, a mean and the sum of squared distances from that mean
 * (Welford's update, and Chan's for merging), so a large mean does not cancel a small spread.
 */
record Variance(boolean ofSample, boolean takesRoot) implements AggregateFunction {
    private static final int COUNT = 0;
    private static final int MEAN = 1;
    private static final int SQUARES = 2;

    /** The first value, from which the mean is measured, so that it keeps the digits in which values differ. */
    private static final int ORIGIN = 3;

    @Override
    public String name() {
        return (takesRoot ? "stddev" : "var") + (ofSample ? "_samp" : "_pop");
    }

    @Override
    public Type argumentType() {
        return Type.DOUBLE;
    }

    @Override
    public Type resultType() {
        return Type.DOUBLE;
    }

    @Override
    public int stateWords() {
        return 4;
    }

    @Override
    public void add(long[] state, int at, Vector values, int row) {
        double value = values.getDouble(row);
        // An infinity or a NaN has no defined distance even from itself.
        combine(state, at, 1, value, 0, Double.isFinite(value) ? 0 : Double.NaN);
    }

    @Override
    public void merge(long[] state, int at, long[] other) {
        combine(state, at, other[COUNT], read(other, ORIGIN), read(other, MEAN), read(other, SQUARES));
    }

    private static void combine(long[] state, int at, long count, double origin, double mean, double squares) {
        long before = state[at + COUNT];
        double weight = (double) count / (double) (before + count);
        if (before == 0) {
            state[at + ORIGIN] = Double.doubleToRawLongBits(origin);
        }
        double distance = (origin - read(state, at + ORIGIN)) + (mean - read(state, at + MEAN));
        state[at + COUNT] = before + count;
        // Once a distance overflows the spread is infinite whatever the mean, which must only stay finite.
        increase(state, at + MEAN, Double.isFinite(distance) ? distance * weight : 0);
        increase(state, at + SQUARES, squares + distance * weight * (double) before * distance);
    }

    @Override
    public void finish(long[] state, VectorBuffer result) {
        long divisor = state[COUNT] - (ofSample ? 1 : 0);
        if (divisor == 0) {
            result.appendNull();
        } else {
            double variance = read(state, SQUARES) / (double) divisor;
            result.appendLong(Double.doubleToRawLongBits(takesRoot ? Math.sqrt(variance) : variance));
        }
    }

    private static double read(long[] state, int at) {
        return Double.longBitsToDouble(state[at]);
    }

    private static void increase(long[] state, int at, double amount) {
        state[at] = Double.doubleToRawLongBits(read(state, at) + amount);
    }
}
