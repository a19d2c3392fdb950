package dev.anabranch.loop;

import dev.anabranch.term.Term;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Evaluates a construct whose operands only some rows reach. Each operand runs on a view of the rows that are still
 * undecided, so it can raise no error for the others. Answers pile up in the order found, and the result is a view
 * that puts them back in row order.
 */
final class Branches {
    /** An AND or OR of more operands stops early instead of computing them all. */
    private static final int MAX_STRAIGHT_OPERANDS = 16;

    /** Nor does a CASE or COALESCE compute more nodes than this for rows that may not need them. */
    private static final int MAX_STRAIGHT_NODES = 20;

    // For AND and OR, the pile starts with the three possible answers.
    private static final int FALSE = 0;
    private static final int TRUE = 1;
    private static final int UNKNOWN = 2;

    private final Term.Construct construct;
    private final Workspace workspace;
    private final List<Projection> operands = new ArrayList<>();
    private final Selector selector = new Selector();
    private final VectorBuffer pile;
    private int[] answers = Scratch.NO_INTS;
    private int[] undecided = Scratch.NO_INTS;
    private int undecidedCount;
    private int[] taken = Scratch.NO_INTS;
    private int takenCount;

    /** For each place in the list of undecided rows, 1 if that row is to be taken and 0 if not. */
    private long[] marks = {};

    Branches(Term.Special term, Workspace workspace, boolean shortcuts) {
        this.workspace = workspace;
        construct = term.construct();
        pile = new VectorBuffer(term.type());
        for (Term operand : term.operands()) {
            operands.add(new Projection(List.of(operand), workspace, shortcuts));
        }
    }

    /** Straight-line code computes every operand for every row, which must be safe and cost less than sorting rows out. */
    static boolean areNeededFor(Term term) {
        List<Term> operands = term.operands();
        return term instanceof Term.Special special
                && switch (special.construct()) {
                    case CASE, COALESCE ->
                        operands.stream().skip(1).mapToLong(Term::size).sum() > MAX_STRAIGHT_NODES
                                || operands.stream().skip(1).anyMatch(operand -> operand.anyNode(Branches::isCostly));
                    case AND, OR ->
                        operands.size() > MAX_STRAIGHT_OPERANDS
                                || operands.stream().skip(1).anyMatch(Term::canFail);
                    default -> false;
                };
    }

    private static boolean isCostly(Term node) {
        return node instanceof Term.Bulk
                || (node instanceof Term.Apply apply && !apply.routine().isCheap());
    }

    Vector evaluate(Batch batch) {
        int count = batch.rowCount();
        answers = Scratch.atLeast(answers, count);
        taken = Scratch.atLeast(taken, count);
        marks = Scratch.atLeast(marks, count);
        undecided = Scratch.allRows(undecided, count);
        undecidedCount = count;
        pile.clear();
        switch (construct) {
            case CASE -> evaluateCase(batch);
            case COALESCE -> evaluateCoalesce(batch);
            default -> evaluateJunction(batch, construct == Term.Construct.OR);
        }
        return selector.select(Batch.of(pile.size(), pile.vector()), answers, count)
                .column(0);
    }

    private void evaluateCase(Batch batch) {
        int last = operands.size() - 1;
        for (int arm = 0; arm <= last && undecidedCount > 0; arm += 2) {
            int mark = workspace.mark();
            if (arm < last) {
                markRowsThatAre(true, evaluate(arm, batch, undecided, undecidedCount));
            } else {
                Arrays.fill(marks, 0, undecidedCount, 1);
            }
            takeMarked();
            if (takenCount > 0) {
                answerTaken(pile.size());
                pile.append(evaluate(Math.min(arm + 1, last), batch, taken, takenCount), null, 0, takenCount);
            }
            workspace.release(mark);
        }
    }

    private void evaluateCoalesce(Batch batch) {
        for (int i = 0; i < operands.size() && undecidedCount > 0; i++) {
            int mark = workspace.mark();
            Vector value = evaluate(i, batch, undecided, undecidedCount);
            for (int row = 0; row < undecidedCount; row++) {
                answers[undecided[row]] = pile.size() + row;
                marks[row] = value.isNull(row) ? 0 : 1;
            }
            // The view may run through the list of undecided rows, so it is copied before that changes.
            pile.append(value, null, 0, undecidedCount);
            takeMarked();
            workspace.release(mark);
        }
    }

    private void evaluateJunction(Batch batch, boolean decider) {
        pile.append(false);
        pile.append(true);
        Arrays.fill(answers, 0, undecidedCount, decider ? FALSE : TRUE);
        for (int i = 0; i < operands.size() && undecidedCount > 0; i++) {
            int mark = workspace.mark();
            Vector value = evaluate(i, batch, undecided, undecidedCount);
            if (value.mayHaveNulls() && pile.size() == UNKNOWN) {
                pile.appendNull();
            }
            for (int row = 0; value.mayHaveNulls() && row < undecidedCount; row++) {
                answers[undecided[row]] = value.isNull(row) ? UNKNOWN : answers[undecided[row]];
            }
            markRowsThatAre(decider, value);
            takeMarked();
            for (int row = 0; row < takenCount; row++) {
                answers[taken[row]] = decider ? TRUE : FALSE;
            }
            workspace.release(mark);
        }
    }

    private Vector evaluate(int operand, Batch batch, int[] rows, int count) {
        Batch view = count == batch.rowCount() ? batch : selector.select(batch, rows, count);
        return operands.get(operand).evaluate(view).column(0);
    }

    private void markRowsThatAre(boolean wanted, Vector condition) {
        condition.readLongs(undecidedCount, marks);
        for (int place = 0; !wanted && place < undecidedCount; place++) {
            marks[place] ^= 1;
        }
        for (int place = 0; condition.mayHaveNulls() && place < undecidedCount; place++) {
            marks[place] = condition.isNull(place) ? 0 : marks[place];
        }
    }

    /** Moves the marked rows from {@link #undecided} to {@link #taken}, with no branch that depends on the data. */
    private void takeMarked() {
        int kept = 0;
        for (int place = 0; place < undecidedCount; place++) {
            int row = undecided[place];
            taken[place - kept] = row;
            undecided[kept] = row;
            kept += 1 - (int) marks[place];
        }
        takenCount = undecidedCount - kept;
        undecidedCount = kept;
    }

    private void answerTaken(int firstAnswer) {
        for (int i = 0; i < takenCount; i++) {
            answers[taken[i]] = firstAnswer + i;
        }
    }
}
