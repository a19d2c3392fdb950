package dev.anabranch.term;

import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.List;

/** The functions that compare operands and have rules of their own for NULL. */
final class Choices {
    private Choices() {}

    static boolean anyNull(Vector[] operands, int row) {
        for (Vector operand : operands) {
            if (operand.isNull(row)) {
                return true;
            }
        }
        return false;
    }

    static Term nullIf(List<Term> operands) {
        return inCommonType(operands, new VectorFunction() {
            @Override
            public Evaluator newEvaluator() {
                return Choices::nullIfEqual;
            }

            @Override
            public boolean makesNulls() {
                return true;
            }
        });
    }

    private static void nullIfEqual(Vector[] operands, int count, VectorBuffer out) {
        for (int row = 0; row < count; row++) {
            if (differ(operands[0], operands[1], row)) {
                out.append(operands[0], row);
            } else {
                out.appendNull();
            }
        }
    }

    static Term isDistinct(List<Term> operands) {
        Type common = Terms.commonType(operands);
        VectorFunction function = new VectorFunction() {
            @Override
            public Evaluator newEvaluator() {
                return Choices::markDistinct;
            }

            @Override
            public boolean passesNulls() {
                return false;
            }
        };
        return new Term.Bulk(
                function,
                operands.stream().map(term -> Terms.comparable(term, common)).toList(),
                Type.BOOLEAN);
    }

    private static void markDistinct(Vector[] operands, int count, VectorBuffer out) {
        for (int row = 0; row < count; row++) {
            out.appendLong(differ(operands[0], operands[1], row) ? 1 : 0);
        }
    }

    private static boolean differ(Vector a, Vector b, int row) {
        return (a.isNull(row) || b.isNull(row)) ? a.isNull(row) != b.isNull(row) : a.compare(row, b, row) != 0;
    }

    /** The greatest operand if {@code direction} is 1, or the least if it is -1. */
    static Term extreme(List<Term> terms, int direction) {
        return inCommonType(terms, () -> (operands, count, out) -> {
            for (int row = 0; row < count; row++) {
                Vector best = operands[0];
                for (int i = 1; i < operands.length; i++) {
                    Vector next = operands[i];
                    if (!next.isNull(row)
                            && (best.isNull(row) || Integer.signum(next.compare(row, best, row)) == direction)) {
                        best = next;
                    }
                }
                out.append(best, row);
            }
        });
    }

    private static Term inCommonType(List<Term> operands, VectorFunction function) {
        Type type = Terms.commonType(operands);
        return new Term.Bulk(
                function, operands.stream().map(term -> Casts.cast(term, type)).toList(), type);
    }
}
