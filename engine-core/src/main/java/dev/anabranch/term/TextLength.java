package dev.anabranch.term;

import dev.anabranch.vector.Vector;

/** The number of code points in each text. Texts that lie together and are all ASCII need only their offsets. */
final class TextLength implements VectorFunction {
    static final TextLength INSTANCE = new TextLength();

    private TextLength() {}

    @Override
    public Evaluator newEvaluator() {
        return (operands, count, out) -> {
            out.extend(count);
            measure(operands[0], count, out.words());
            Choices.passNulls(operands, count, out);
        };
    }

    private static void measure(Vector texts, int count, long[] lengths) {
        byte[] bytes = texts.bytes();
        int[] offsets = texts.storage().offsets();
        if (!Utf8.liesInOrder(texts, count)) {
            for (int row = 0; row < count; row++) {
                lengths[row] = texts.isNull(row) ? 0 : Utf8.count(bytes, texts.start(row), texts.end(row));
            }
            return;
        }
        int first = texts.offset();
        boolean isAscii = Utf8.isAscii(bytes, offsets[first], offsets[first + count]);
        for (int row = 0; row < count; row++) {
            int start = offsets[first + row];
            int end = offsets[first + row + 1];
            lengths[row] = isAscii ? end - start : Utf8.count(bytes, start, end);
        }
    }
}
