package dev.anabranch.join;

import dev.anabranch.spill.SpilledPage;
import dev.anabranch.spill.Spiller;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.BatchBuffer;
import java.util.ArrayDeque;
import java.util.Queue;

/** Keeps the marks of left rows on disk from one pass to the next. Every pass must see the same batches. */
final class CarriedMarks {
    private final Spiller spiller;
    private final Queue<SpilledPage> pages = new ArrayDeque<>(0);
    private final BatchBuffer earlier = new BatchBuffer(Schema.of(Column.notNull("mark", Type.INT)));
    private int pass;
    private boolean isLast;

    CarriedMarks(Spiller spiller) {
        this.spiller = spiller;
    }

    void beginPass(boolean isLastPass) {
        pass++;
        isLast = isLastPass;
    }

    /** Marks the rows of a new batch that have matched before. One that only might have can still find a match. */
    void restore(Marks marks) {
        if (pass > 1) {
            spiller.read(pages.remove(), earlier);
            copyEarlier(Marks.MATCHED, marks);
        }
    }

    /** Takes the marks of a batch that has met this pass's right rows, and returns whether they are final. */
    boolean settle(Marks marks) {
        if (pass > 1) {
            copyEarlier(Marks.POSSIBLE, marks);
        }
        if (!isLast) {
            earlier.clear();
            for (int row = 0; row < marks.rowCount(); row++) {
                earlier.column(0).appendLong(marks.get(row));
            }
            earlier.endRows(marks.rowCount());
            pages.add(spiller.write(earlier));
        }
        return isLast;
    }

    private void copyEarlier(byte mark, Marks marks) {
        long[] words = earlier.column(0).words();
        for (int row = 0; row < marks.rowCount(); row++) {
            if (words[row] == mark && !marks.isMarked(row)) {
                marks.set(row, mark);
            }
        }
    }
}
