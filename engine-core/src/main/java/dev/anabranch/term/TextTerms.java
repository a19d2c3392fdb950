package dev.anabranch.term;

import dev.anabranch.error.Limits;
import dev.anabranch.expression.Operation;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.List;
import java.util.stream.Stream;

/** The operand and result types of the text functions. */
final class TextTerms {
    private TextTerms() {}

    static Term of(Operation operation, List<Term> operands) {
        return switch (operation) {
            case APPEND -> joined(operands.stream().map(Terms::requireText).toList(), true);
            case CONCAT ->
                joined(
                        operands.stream()
                                .map(term -> Casts.cast(term, Type.VARCHAR))
                                .toList(),
                        false);
            case SUBSTRING -> cut(operands.size() == 2 ? Routine.SUFFIX : Routine.SUBSTRING, operands);
            case LEFT -> cut(Routine.LEFT, operands);
            case RIGHT -> cut(Routine.RIGHT, operands);
            case LENGTH ->
                operands.get(0).type().equals(Type.VARBINARY)
                        ? new Term.Apply(Routine.BYTE_LENGTH, operands, Type.BIGINT)
                        : new Term.Bulk(TextLength.INSTANCE, List.of(Terms.requireText(operands.get(0))), Type.BIGINT);
            case UPPER -> onText(Routine.UPPER, operands, Type.VARCHAR);
            case LOWER -> onText(Routine.LOWER, operands, Type.VARCHAR);
            case TRIM -> trimmed(operands, Texts.LEADING | Texts.TRAILING);
            case LTRIM -> trimmed(operands, Texts.LEADING);
            case RTRIM -> trimmed(operands, Texts.TRAILING);
            case REPLACE -> onText(Routine.REPLACE, operands, Type.VARCHAR);
            case POSITION -> onText(Routine.POSITION, operands, Type.BIGINT);
            case STARTS_WITH -> onText(Routine.STARTS_WITH, operands, Type.BOOLEAN);
            case ENDS_WITH -> onText(Routine.ENDS_WITH, operands, Type.BOOLEAN);
            case CONTAINS -> onText(Routine.CONTAINS, operands, Type.BOOLEAN);
            default -> throw new IllegalArgumentException(operation + " is not a text function");
        };
    }

    private static Term onText(Routine routine, List<Term> operands, Type result) {
        operands.forEach(Terms::requireText);
        return new Term.Apply(routine, operands, result);
    }

    private static Term cut(Routine routine, List<Term> operands) {
        Terms.requireText(operands.get(0));
        operands.stream().skip(1).forEach(Terms::requireInteger);
        return new Term.Apply(routine, operands, Type.VARCHAR);
    }

    private static Term trimmed(List<Term> operands, int sides) {
        operands.forEach(Terms::requireText);
        return new Term.Apply(
                operands.size() == 1 ? Routine.TRIM_SPACES : Routine.TRIM,
                Stream.concat(operands.stream(), Stream.of(Terms.bigint(sides))).toList(),
                Type.VARCHAR);
    }

    private static Term joined(List<Term> texts, boolean passesNulls) {
        VectorFunction function = new VectorFunction() {
            @Override
            public Evaluator newEvaluator() {
                return (operands, count, out) -> join(operands, count, passesNulls, out);
            }

            @Override
            public boolean passesNulls() {
                return passesNulls;
            }
        };
        return new Term.Bulk(function, texts, Type.VARCHAR);
    }

    private static void join(Vector[] texts, int count, boolean passesNulls, VectorBuffer out) {
        out.extend(count);
        int[] offsets = out.offsets();
        for (int row = 0; row < count; row++) {
            int at = offsets[row];
            if (!passesNulls || !Choices.anyNull(texts, row)) {
                for (Vector text : texts) {
                    at = text.isNull(row) ? at : copy(text.storage(), text.position(row), out, at);
                }
                Limits.VALUE_BYTES.check((long) at - offsets[row]);
            }
            offsets[row + 1] = at;
        }
        if (passesNulls) {
            Choices.passNulls(texts, count, out);
        }
    }

    private static int copy(Storage texts, int position, VectorBuffer out, int at) {
        int start = texts.offsets()[position];
        int length = texts.offsets()[position + 1] - start;
        System.arraycopy(texts.values(), start, out.bytes((long) at + length), at, length);
        return at + length;
    }
}
