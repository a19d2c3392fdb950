package dev.anabranch.window;

import dev.anabranch.error.QueryException;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.loop.Projection;
import dev.anabranch.term.Sums;
import dev.anabranch.term.Term;
import dev.anabranch.term.Terms;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.List;
import java.util.function.IntFunction;

/** Counts, sums and averages of frames. An exact sum overflows only if the total of some frame does. */
final class Totals implements WindowColumn {
    private final Type value;
    private final Piece piece;
    private final SlidingFold sliding;
    private final Projection result;
    private final long[][] words;
    private Batch results = Batch.of(0);

    Totals(WindowFunction function, Type value, Piece piece, SlidingFold sliding, long fuseAfterRows) {
        this.value = value;
        this.piece = piece;
        this.sliding = sliding;
        result = new Projection(List.of(result(function, value)), fuseAfterRows);
        words = new long[sliding.width()][0];
    }

    /** The function's result, over columns that hold the words of its {@link Fold}. */
    static Term result(WindowFunction function, Type value) {
        Term count = word(0, value);
        if (function.kind() == WindowFunction.Kind.COUNT) {
            return count;
        } else if (!value.isNumeric()) {
            throw QueryException.invalidPlan(function + " takes a number, not " + value);
        }
        IntFunction<Term> sums = i -> word(1 + i, value);
        Term result =
                function.kind() == WindowFunction.Kind.AVG ? Sums.average(value, sums, count) : Sums.sum(value, sums);
        return Terms.choice(List.of(Terms.less(Terms.bigint(0), count), result));
    }

    private static Term word(int index, Type value) {
        return new Term.Input(index, index > 0 && value.isDouble() ? Type.DOUBLE : Type.BIGINT, false);
    }

    @Override
    public void compute() {
        long[] states = sliding.states(piece);
        Vector[] columns = new Vector[words.length];
        for (int word = 0; word < words.length; word++) {
            words[word] = Scratch.atLeast(words[word], piece.count);
            columns[word] = Vector.of(word(word, value).type(), Storage.of(words[word]));
            for (int i = 0; i < piece.count; i++) {
                words[word][i] = states[i * words.length + word];
            }
        }
        results = result.apply(Batch.of(piece.count, columns));
    }

    @Override
    public Batch read(int from, int count) {
        return results.slice(from, count);
    }
}
