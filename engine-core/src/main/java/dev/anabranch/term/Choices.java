package dev.anabranch.term;

import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.Arrays;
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

    /** Makes each row of a result NULL for which an operand is. */
    static void passNulls(Vector[] operands, int count, VectorBuffer out) {
        if (Arrays.stream(operands).anyMatch(Vector::mayHaveNulls)) {
            boolean[] nulls = out.nulls();
            for (int row = 0; row < count; row++) {
                nulls[row] = anyNull(operands, row);
            }
        }
    }

    static Term nullIf(List<Term> operands) {
        Type type = Terms.commonType(operands);
        return new Term.Special(
                Term.Construct.NULL_IF,
                operands.stream().map(term -> Casts.cast(term, type)).toList(),
                type);
    }

    static Term isDistinct(List<Term> operands) {
        Type common = Terms.commonType(operands);
        return new Term.Special(
                Term.Construct.IS_DISTINCT,
                operands.stream().map(term -> Terms.comparable(term, common)).toList(),
                Type.BOOLEAN);
    }

    /** GREATEST or LEAST, given the construct that picks one of two. */
    static Term extreme(Term.Construct ofTwo, List<Term> operands) {
        return extreme(ofTwo, operands, Terms.commonType(operands));
    }

    private static Term extreme(Term.Construct ofTwo, List<Term> operands, Type type) {
        int half = operands.size() / 2;
        return half == 0
                ? Casts.cast(operands.get(0), type)
                : new Term.Special(
                        ofTwo,
                        List.of(
                                extreme(ofTwo, operands.subList(0, half), type),
                                extreme(ofTwo, operands.subList(half, operands.size()), type)),
                        type);
    }
}
