package dev.anabranch.type;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Hashes that agree with {@link Ordering}'s equality and do not depend on a value's physical form. Each function
 * folds one value into a running hash, which starts as a seed.
 */
public final class Hashing {
    private static final VarHandle LITTLE_ENDIAN =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private Hashing() {}

    /** Folds in a value that is its own rank, or a double's rank. The high bits of the result are the best mixed. */
    public static long ofWord(long hash, long word) {
        long mixed = (hash ^ word) * GOLDEN_RATIO;
        mixed = (mixed ^ (mixed >>> 32)) * GOLDEN_RATIO;
        return mixed ^ (mixed >>> 32);
    }

    /** Folds in a NULL, unlike any value that could be chosen without knowing the seed. */
    public static long ofNull(long hash) {
        return ofWordOrNull(hash, 0, -1);
    }

    /** Folds in a word or a NULL without a branch. For a NULL, the word is zero and the mask is all ones. */
    public static long ofWordOrNull(long hash, long word, long nullMask) {
        long folded = ofWord(hash, word);
        return folded ^ ((folded ^ apart(folded)) & nullMask);
    }

    /** Folds in a 128-bit integer; one that fits a {@code long} hashes as that {@code long}. */
    public static long ofWide(long hash, long high, long low) {
        return ofWord(Int128.fitsLong(high, low) ? hash : apart(ofWord(hash, high)), low);
    }

    /** Keeps a word that stands for something else from colliding, under every seed, with that word as a value. */
    private static long apart(long hash) {
        return hash * GOLDEN_RATIO + 1;
    }

    public static long ofBytes(long hash, byte[] bytes, int start, int end) {
        int length = end - start;
        long running = hash + length * GOLDEN_RATIO;
        if (length < Long.BYTES) {
            return ofWord(running, Ordering.rank(bytes, start, end));
        }
        // Both factors hide behind the seed, so that no chosen word makes either zero.
        long mask = apart(hash ^ GOLDEN_RATIO);
        int last = Math.max(start, end - 2 * Long.BYTES);
        for (int at = start; at < last; at += 2 * Long.BYTES) {
            running = product(running ^ word(bytes, at), mask ^ word(bytes, at + Long.BYTES));
        }
        return ofWord(product(running ^ word(bytes, last), mask ^ word(bytes, end - Long.BYTES)), 0);
    }

    private static long word(byte[] bytes, int at) {
        return (long) LITTLE_ENDIAN.get(bytes, at);
    }

    /** Both halves of a full product, which takes in sixteen bytes at the price of eight. */
    private static long product(long a, long b) {
        return Math.multiplyHigh(a, b) ^ (a * b);
    }
}
