package dev.anabranch.join;

import dev.anabranch.expression.Expression;
import dev.anabranch.loop.RowFilter;
import dev.anabranch.term.Binder;
import dev.anabranch.term.Term;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tests pairs against a condition on the columns of both sides. For one thread. */
final class PairFilter {
    private final PairReader reader;
    private final RowFilter filter;
    private final boolean canFail;
    private int[] keptLeft = Scratch.NO_INTS;
    private int[] keptRight = Scratch.NO_INTS;

    /** A further column, which only goes through the filter to tell which pairs passed. */
    private Vector places = Vector.of(Type.INT, Storage.of(Scratch.NO_INTS));

    PairFilter(Expression condition, Schema left, Schema right, long fuseAfterRows) {
        Term term = Binder.bindCondition(condition, schema(condition, left, right));
        reader = new PairReader(left, left.retain(condition.columns()), right, rightRead(condition, left, right));
        filter = new RowFilter(term, fuseAfterRows);
        canFail = term.canFail();
    }

    /** The columns that a condition reads: the left's, then the right's. */
    static Schema schema(Expression condition, Schema left, Schema right) {
        return left.retain(condition.columns())
                .plus(rightRead(condition, left, right).columns());
    }

    private static Schema rightRead(Expression condition, Schema left, Schema right) {
        return right.retain(condition.columns().stream()
                .filter(name -> !left.contains(name))
                .collect(Collectors.toSet()));
    }

    boolean canFail() {
        return canFail;
    }

    /** Removes the pairs for which the condition is not true. */
    void apply(Batch left, Pairs pairs) {
        if (places.capacity() < pairs.count) {
            places = Vector.of(Type.INT, Storage.of(Scratch.allRows(Scratch.NO_INTS, pairs.leftRows.length)));
        }
        keptLeft = Scratch.atLeast(keptLeft, pairs.count);
        keptRight = Scratch.atLeast(keptRight, pairs.count);
        int kept = 0;
        while (pairs.count > 0) {
            Batch tested = reader.read(left, pairs);
            Batch passed = filter.apply(tested.beside(Batch.of(tested.rowCount(), places)));
            keep(pairs, passed.column(tested.columnCount()).selection(), passed.rowCount(), kept);
            kept += passed.rowCount();
            pairs.dropFirst(tested.rowCount());
        }
        System.arraycopy(keptLeft, 0, pairs.leftRows, 0, kept);
        System.arraycopy(keptRight, 0, pairs.rightRows, 0, kept);
        pairs.count = kept;
    }

    private void keep(Pairs pairs, int @Nullable [] passed, int count, int at) {
        for (int i = 0; i < count; i++) {
            int place = passed == null ? i : passed[i];
            keptLeft[at + i] = pairs.leftRows[place];
            keptRight[at + i] = pairs.rightRows[place];
        }
    }
}
