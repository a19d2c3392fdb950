package dev.anabranch.join;

import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.Arrays;

/** Turns pairs into batches of some left columns, which are a view, and some right columns. For one thread. */
final class PairReader {
    private final int[] leftColumns;
    private final int[] rightColumns;
    private final BatchBuffer copied;
    private final Selector leftSelector = new Selector();
    private final Selector rightSelector = new Selector();

    PairReader(Schema left, Schema leftRead, Schema right, Schema rightRead) {
        leftColumns = left.indexesOf(leftRead.names());
        rightColumns = right.indexesOf(rightRead.names());
        copied = new BatchBuffer(rightRead);
    }

    /** The first pairs; fewer than all if their text is long. The batch goes on using the list. */
    Batch read(Batch left, Pairs pairs) {
        Batch right = readRight(pairs);
        boolean isWhole = pairs.hasOneRightRow && pairs.count == left.rowCount();
        return (isWhole ? allOf(left) : someOf(left, pairs.leftRows, right.rowCount())).beside(right);
    }

    Batch allOf(Batch left) {
        return left.project(leftColumns);
    }

    Batch someOf(Batch left, int[] rows, int count) {
        return leftSelector.select(allOf(left), rows, count);
    }

    Batch readRight(Pairs pairs) {
        if (!pairs.hasOneRightRow) {
            return pairs.right.read(rightColumns, pairs.rightRows, pairs.count, copied, rightSelector);
        }
        Batch row = pairs.right.read(rightColumns, pairs.rightRows, 1, copied, rightSelector);
        Vector[] repeated = new Vector[rightColumns.length];
        Arrays.setAll(repeated, i -> narrowest(row.column(i)));
        return Batch.of(pairs.count, repeated);
    }

    /** The first value as a constant. Loops leave out checks for overflow if its form shows it to be narrow. */
    private static Vector narrowest(Vector values) {
        return values.type().equals(Type.INT) && !values.isNull(0)
                ? Vector.of(Type.INT, Storage.of(new int[] {(int) values.getLong(0)}))
                        .repeat(0)
                : values.repeat(0);
    }
}
