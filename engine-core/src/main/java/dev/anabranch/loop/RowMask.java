package dev.anabranch.loop;

import dev.anabranch.key.Sieve;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A bit for each row of a batch, which tests clear. Testing costs far less than in a loop that lists rows, but listing
 * the rows afterwards costs more, so it pays when few are left. For one thread.
 */
final class RowMask {
    /** How far past the last row {@link #list} may write. */
    static final int SLACK = 4;

    private long[] bits = Scratch.NO_LONGS;
    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private long[] words = Scratch.NO_LONGS;
    private int rowCount;
    private int blockCount;

    /** Starts with all rows of a batch that is not empty. */
    void reset(int rows) {
        rowCount = rows;
        blockCount = Math.ceilDiv(rows, Long.SIZE);
        bits = Scratch.atLeast(bits, blockCount);
        Arrays.fill(bits, 0, blockCount, -1L);
        bits[blockCount - 1] = -1L >>> -rows;
    }

    void keep(Vector column, Sieve sieve) {
        sieve.clearFailing(column, rowCount, bits);
    }

    /** Whether a column can be tested for this range: it is flat and narrow, and negative values all pass or all fail. */
    static boolean canTest(Vector column, long min, long max) {
        Form form = column.storage().form();
        return (form == Form.INT8 || form == Form.INT16 || form == Form.INT32)
                && column.isFlat()
                && !column.mayHaveNulls()
                && (min >= 0 || (min < -largest(form.bits()) && max >= -1));
    }

    private static long largest(int width) {
        return (1L << (width - 1)) - 1;
    }

    /** Keeps the rows whose value is from {@code min} to {@code max}, comparing a word's worth of values at once. */
    void keep(Vector column, long min, long max) {
        int width = column.storage().form().bits();
        long largest = largest(width);
        // A range with the negative values is what is left of the others above it.
        long from = min < 0 ? Math.min(max, largest) + 1 : Math.min(min, largest + 1);
        long to = min < 0 ? largest : Math.max(-1, Math.min(max, largest));
        long ones = Long.divideUnsigned(-1, (1L << width) - 1);
        copyToWords(column, width);
        markInRange(words, blockCount * width, ones << (width - 1), ones * (largest + 1 - from), ones * (largest - to));
        long flip = min < 0 ? -1 : 0;
        for (int block = 0; block < blockCount; block++) {
            // Constants let the JIT compiler unroll each variant.
            long inRange = switch (width) {
                case Byte.SIZE -> gatherSigns(words, block, Byte.SIZE, 0x0002040810204081L);
                case Short.SIZE -> gatherSigns(words, block, Short.SIZE, 0x0000200040008001L);
                default -> gatherSigns(words, block, Integer.SIZE, 0x80000001L);
            };
            bits[block] &= inRange ^ flip;
        }
    }

    private void copyToWords(Vector column, int width) {
        int count = blockCount * width;
        if (words.length < count) {
            words = new long[count];
            bytes = ByteBuffer.allocate(count * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        }
        Object source = column.storage().values();
        if (source instanceof int[] ints) {
            bytes.asIntBuffer().put(ints, column.offset(), rowCount);
        } else if (source instanceof short[] shorts) {
            bytes.asShortBuffer().put(shorts, column.offset(), rowCount);
        } else {
            bytes.put(0, (byte[]) source, column.offset(), rowCount);
        }
        bytes.asLongBuffer().get(words, 0, count);
    }

    /**
     * Leaves only the sign bits, set for the values in range. Without its sign, a value plus one of the constants
     * carries into the sign bit exactly if it has reached that end of the range. The JIT compiler vectorises this.
     */
    private static void markInRange(long[] words, int count, long signs, long toReachMin, long toPassMax) {
        for (int i = 0; i < count; i++) {
            long word = words[i];
            long unsigned = word & ~signs;
            words[i] = (unsigned + toReachMin) & ~((unsigned + toPassMax) | word) & signs;
        }
    }

    /** The sign bits of 64 values. Multiplying by {@code gather} moves those of one word to its top, in order. */
    private static long gatherSigns(long[] words, int block, int width, long gather) {
        int valuesPerWord = Long.SIZE / width;
        long result = 0;
        for (int i = 0; i < width; i++) {
            result = (result >>> valuesPerWord) | ((words[block * width + i] * gather) & (-1L << -valuesPerWord));
        }
        return result;
    }

    int count() {
        int count = 0;
        for (int block = 0; block < blockCount; block++) {
            count += Long.bitCount(bits[block]);
        }
        return count;
    }

    /** Lists the rows that are left. It writes a few whether they exist or not, so that few branches depend on the bits. */
    void list(int[] rows) {
        int count = 0;
        for (int block = 0; block < blockCount; block++) {
            int first = block * Long.SIZE;
            long word = bits[block];
            int at = count;
            count += Long.bitCount(word);
            do {
                for (int i = 0; i < SLACK; i++) {
                    rows[at + i] = first + Long.numberOfTrailingZeros(word);
                    word &= word - 1;
                }
                at += SLACK;
            } while (word != 0);
        }
    }
}
