package dev.anabranch.window;

import dev.anabranch.memory.MemoryAccount;

/**
 * The positions at which partitions, or groups of peers, start; the end of all rows is marked too. Lanes fill separate
 * words of it, and all may read it once it is {@linkplain #finish finished}.
 */
final class Marks {
    private final int end;
    private final long[] bits;
    private final int[] marksBeforeWord;

    Marks(int end, MemoryAccount memory) {
        this.end = end;
        int words = end / Long.SIZE + 1;
        memory.reserve((long) (Long.BYTES + Integer.BYTES) * words);
        bits = new long[words];
        marksBeforeWord = new int[words];
    }

    /** Sets {@code count} marks from a position that starts a word. */
    void set(int position, long[] marks, int count) {
        System.arraycopy(marks, 0, bits, position / Long.SIZE, (count + Long.SIZE - 1) / Long.SIZE);
    }

    void finish() {
        bits[0] |= 1;
        bits[end / Long.SIZE] |= 1L << end;
        for (int word = 1; word < bits.length; word++) {
            marksBeforeWord[word] = marksBeforeWord[word - 1] + Long.bitCount(bits[word - 1]);
        }
    }

    /** The number of marks at or before a position. */
    int countThrough(int position) {
        return marksBeforeWord[position >>> 6] + Long.bitCount(bits[position >>> 6] << ~position);
    }

    /** Lists the start and the end of the run that each of some consecutive positions is in. */
    void listRuns(int first, int count, int[] starts, int[] ends) {
        int start = find(countThrough(first) - 1);
        for (int i = 0; i < count; ) {
            int next = after(start);
            for (int stop = Math.min(count, next - first); i < stop; i++) {
                starts[i] = start;
                ends[i] = next;
            }
            start = next;
        }
    }

    private int after(int position) {
        int from = position + 1;
        long rest = bits[from >>> 6] >>> from;
        return rest != 0 ? from + Long.numberOfTrailingZeros(rest) : find(countThrough(position));
    }

    /** The position of the mark that has this many before it. */
    private int find(int mark) {
        int word = 0;
        for (int step = Integer.highestOneBit(bits.length); step > 0; step >>>= 1) {
            if (word + step < bits.length && marksBeforeWord[word + step] <= mark) {
                word += step;
            }
        }
        long rest = bits[word];
        for (int skipped = marksBeforeWord[word]; skipped < mark; skipped++) {
            rest &= rest - 1;
        }
        return word * Long.SIZE + Long.numberOfTrailingZeros(rest);
    }
}
