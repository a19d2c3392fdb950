package dev.anabranch.term;

import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;

/**
 * Casts exact numbers of one word to VARCHAR. It writes straight into the column, since a CPU stalls on copying bytes
 * that it has only just written piecemeal.
 */
record ExactText(int scale) implements VectorFunction {
    @Override
    public Evaluator newEvaluator() {
        return new Evaluator() {
            private long[] numbers = Scratch.NO_LONGS;

            @Override
            public void evaluate(Vector[] operands, int count, VectorBuffer out) {
                numbers = Scratch.atLeast(numbers, count);
                operands[0].readLongs(count, numbers);
                out.extend(count);
                int[] offsets = out.offsets();
                for (int row = 0, at = 0; row < count; row++) {
                    byte[] text = out.bytes((long) at + TextFormats.MOST_EXACT_BYTES + Long.BYTES);
                    at = TextFormats.putExact(text, at, numbers[row], scale);
                    offsets[row + 1] = at;
                }
                Choices.passNulls(operands, count, out);
            }
        };
    }
}
