package dev.anabranch.term;

import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matches text against patterns, analysing a constant once, and any other when it differs from the row before. */
final class Like implements VectorFunction {
    private final int escape;

    /** The pattern, if it is a constant. */
    private final @Nullable LikePattern known;

    private Like(int escape, @Nullable LikePattern known) {
        this.escape = escape;
        this.known = known;
    }

    /** The operands are text, a pattern, and perhaps an escape character. */
    static Term of(List<Term> operands) {
        operands.forEach(Terms::requireText);
        int escape =
                operands.size() > 2 ? ((String) Terms.literal(operands.get(2))).codePointAt(0) : LikePattern.NO_ESCAPE;
        LikePattern known = null;
        if (operands.get(1) instanceof Term.Constant constant && constant.value() != null) {
            byte[] bytes = JavaValues.toBytes(Type.VARCHAR, constant.value());
            known = new LikePattern(bytes, 0, bytes.length, escape);
        }
        return new Term.Bulk(new Like(escape, known), operands.subList(0, 2), Type.BOOLEAN);
    }

    @Override
    public boolean canFail() {
        return known == null && escape != LikePattern.NO_ESCAPE;
    }

    @Override
    public Evaluator newEvaluator() {
        return new Matcher();
    }

    private final class Matcher implements Evaluator {
        private byte[] source = {};
        private LikePattern pattern = new LikePattern(source, 0, 0, escape);

        @Override
        public void evaluate(Vector[] operands, int count, VectorBuffer out) {
            Vector texts = operands[0];
            Vector patterns = operands[1];
            out.extend(count);
            long[] matches = out.words();
            if (known != null) {
                matchAll(known, texts, count, matches);
            } else {
                for (int row = 0; row < count; row++) {
                    matches[row] = Choices.anyNull(operands, row) ? 0 : match(patternAt(patterns, row), texts, row);
                }
            }
            Choices.passNulls(operands, count, out);
        }

        private LikePattern patternAt(Vector patterns, int row) {
            int start = patterns.start(row);
            int end = patterns.end(row);
            if (!Arrays.equals(source, 0, source.length, patterns.bytes(), start, end)) {
                pattern = new LikePattern(patterns.bytes(), start, end, escape);
                source = Arrays.copyOfRange(patterns.bytes(), start, end);
            }
            return pattern;
        }
    }

    private static long match(LikePattern pattern, Vector texts, int row) {
        return !texts.isNull(row) && pattern.matches(texts.bytes(), texts.start(row), texts.end(row)) ? 1 : 0;
    }

    private static void matchAll(LikePattern pattern, Vector texts, int count, long[] matches) {
        byte[] landmark = pattern.landmark();
        if (landmark.length == 0 || !Utf8.liesInOrder(texts, count)) {
            for (int row = 0; row < count; row++) {
                matches[row] = match(pattern, texts, row);
            }
            return;
        }
        // One search runs across the values, and only those in which it stops are matched.
        Arrays.fill(matches, 0, count, 0);
        int[] offsets = texts.storage().offsets();
        int first = texts.offset();
        for (int row = 0; row < count; row++) {
            int hit = Utf8.indexOf(
                    texts.bytes(), offsets[first + row], offsets[first + count], landmark, 0, landmark.length);
            if (hit < 0) {
                return;
            }
            while (offsets[first + row + 1] <= hit) {
                row++;
            }
            matches[row] = match(pattern, texts, row);
        }
    }
}
