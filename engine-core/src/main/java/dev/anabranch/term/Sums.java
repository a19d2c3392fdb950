package dev.anabranch.term;

import dev.anabranch.expression.Operation;
import dev.anabranch.type.Type;
import java.util.Arrays;
import java.util.function.IntFunction;

/** The results of sums and averages, over the words in which an {@link Accumulator} has added up values of a type. */
public final class Sums {
    private Sums() {}

    /** How many words the sum of such values takes. */
    public static int wordsFor(Type value) {
        return value.isDouble() ? 1 : value.isWide() ? 4 : 2;
    }

    /** Overflows only if the total does not fit its type. */
    public static Term sum(Type value, IntFunction<Term> word) {
        Term total = total(value, word);
        return value.isDouble() ? total : Casts.fit(total, value.isInteger() ? Type.BIGINT : total.type());
    }

    /** The count must not be zero. */
    public static Term average(Type value, IntFunction<Term> word, Term count) {
        Term total = total(value, word);
        return Arithmetic.of(Operation.DIVIDE, value.isInteger() ? Casts.cast(total, Type.DOUBLE) : total, count);
    }

    private static Term total(Type value, IntFunction<Term> word) {
        if (value.isDouble()) {
            return word.apply(0);
        }
        Term[] words = new Term[4];
        Arrays.setAll(words, i -> i < wordsFor(value) ? word.apply(i) : Terms.bigint(0));
        return Terms.apply(Routine.TOTAL, Casts.unbounded(value.scale()), words);
    }
}
