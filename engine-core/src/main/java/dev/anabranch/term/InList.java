package dev.anabranch.term;

import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Ordering;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tests a value against a list of constants. The set is built when first needed, and all lanes share it. */
final class InList implements VectorFunction {
    private final Type type;
    private final List<Term> candidates;
    private final boolean hasNull;
    private @Nullable ValueSet set;

    private InList(Type type, List<Term> candidates) {
        this.type = type;
        this.candidates = candidates;
        hasNull = candidates.stream().anyMatch(Term::isNullable);
    }

    static Term of(Term value, List<Term> candidates) {
        if (candidates.isEmpty()) {
            return new Term.Constant(Type.BOOLEAN, false);
        }
        Type common = Terms.commonType(
                Stream.concat(Stream.of(value), candidates.stream()).toList());
        Term key = common.isDouble() ? Terms.comparable(value, common) : value;

        return new Term.Bulk(
                new InList(common.isDouble() ? common : value.type(), candidates), List.of(key), Type.BOOLEAN);
    }

    @Override
    public boolean makesNulls() {
        return hasNull;
    }

    @Override
    public Evaluator newEvaluator() {
        ValueSet members = set();
        return (operands, count, out) -> {
            Vector values = operands[0];
            out.extend(count);
            long[] found = out.words();
            members.test(values, count, found);
            if (hasNull || values.mayHaveNulls()) {
                boolean[] nulls = out.nulls();
                for (int row = 0; row < count; row++) {
                    nulls[row] = values.isNull(row) || (hasNull && found[row] == 0);
                }
            }
        };
    }

    private synchronized ValueSet set() {
        if (set == null) {
            VectorBuffer keys = new VectorBuffer(type.isBytes() ? type : Casts.unbounded(0));
            for (Term candidate : candidates) {
                if (candidate instanceof Term.Unknown parameter) {
                    throw parameter.unbound();
                }
                Object value = ((Term.Constant) candidate).value();
                if (value != null) {
                    addKey(value, keys);
                }
            }
            set = new ValueSet(keys.vector(), keys.size());
        }
        return set;
    }

    /** Adds a candidate as the tested value would hold it. One that it cannot hold matches nothing. */
    private void addKey(Object value, VectorBuffer keys) {
        if (type.isBytes()) {
            keys.append(value);
        } else if (type.isDouble()) {
            keys.appendLong(Ordering.rank(((Number) value).doubleValue()));
        } else if (value instanceof Boolean truth) {
            keys.appendLong(truth ? 1 : 0);
        } else {
            BigDecimal[] wholeAndRest = value instanceof Number number
                    ? exact(number).movePointRight(type.scale()).divideAndRemainder(BigDecimal.ONE)
                    : micros(value)
                            .divideAndRemainder(
                                    BigDecimal.valueOf(type.equals(Type.DATE) ? JavaValues.MICROS_PER_DAY : 1));
            BigInteger key = wholeAndRest[0].toBigInteger();
            if (wholeAndRest[1].signum() == 0 && key.bitLength() < 128) {
                keys.appendWide(key.shiftRight(64).longValue(), key.longValue());
            }
        }
    }

    private static BigDecimal exact(Number number) {
        return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
    }

    private static BigDecimal micros(Object time) {
        return time instanceof LocalDate date
                ? BigDecimal.valueOf(date.toEpochDay()).multiply(BigDecimal.valueOf(JavaValues.MICROS_PER_DAY))
                : BigDecimal.valueOf(JavaValues.toWord(Type.TIMESTAMP, time));
    }
}
