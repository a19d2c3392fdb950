package dev.anabranch.join;

import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.List;
import java.util.Set;

/** Makes the batches that one lane of a join gives, each valid until the next call. */
final class JoinOutput {
    private final JoinSpec spec;
    private final PairReader reader;
    private final Vector[] leftNulls;
    private final Vector[] rightNulls;
    private final VectorBuffer markColumn = new VectorBuffer(Type.BOOLEAN);
    private final Marks rightMarks = new Marks();
    private int[] rows = Scratch.NO_INTS;

    JoinOutput(JoinSpec spec, Schema left, Schema right, Schema output) {
        this.spec = spec;
        Schema leftGiven = spec.left(left);
        // A method may hold the right's columns in another order, such as keys first.
        Schema rightGiven = output.retain(Set.copyOf(spec.right(right).names()));
        reader = new PairReader(left, leftGiven, right, rightGiven);
        leftNulls = nulls(spec.kind().padsLeft() ? leftGiven.types() : List.of());
        rightNulls = nulls(spec.kind().padsRight() ? rightGiven.types() : List.of());
    }

    private static Vector[] nulls(List<Type> types) {
        return types.stream().map(type -> VectorBuffer.constant(type, null)).toArray(Vector[]::new);
    }

    /** The first pairs, or finished right rows; fewer than all if their text is long. */
    Batch ofPairs(Batch left, Pairs pairs) {
        if (pairs.role != Pairs.Role.FINISHED_RIGHT) {
            return reader.read(left, pairs);
        }
        Batch right = reader.readRight(pairs);
        if (spec.mark() == null) {
            return Batch.of(right.rowCount(), leftNulls).beside(right);
        }
        rightMarks.reset(right.rowCount());
        for (int i = 0; i < right.rowCount(); i++) {
            rightMarks.set(i, pairs.right.markOf(pairs.rightRows[i]));
        }
        return right.beside(Batch.of(right.rowCount(), rightMarks.toVector(markColumn)));
    }

    /** What is given for a left batch once it has met every right row that it could match. */
    Batch ofLeftRows(Batch left, Marks marks) {
        if (spec.mark() != null) {
            return reader.allOf(left).beside(Batch.of(left.rowCount(), marks.toVector(markColumn)));
        }
        rows = Scratch.atLeast(rows, left.rowCount());
        int count = marks.list(spec.kind() == JoinKind.SEMI ? Marks.MATCHED : Marks.NONE, rows);
        Batch chosen = count == left.rowCount() ? reader.allOf(left) : reader.someOf(left, rows, count);
        return chosen.beside(Batch.of(count, rightNulls));
    }
}
