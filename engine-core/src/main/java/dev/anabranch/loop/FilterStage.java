package dev.anabranch.loop;

import dev.anabranch.key.Sieve;
import dev.anabranch.term.Term;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One test of a {@link RowFilter}. */
abstract sealed class FilterStage {
    private double passRate = Double.NaN;

    /**
     * Narrows a list of rows, which has {@link RowMask#SLACK} to spare, and returns its new length. {@code view} has
     * just those rows. If {@code listed} is false they are all rows of the batch, and the list has yet to be written.
     */
    abstract int narrow(Batch view, int[] rows, boolean listed);

    abstract boolean canMask(Batch batch);

    abstract void mask(Batch batch, RowMask mask);

    /** Its work per row, where a comparison of numbers is 1. */
    abstract int cost();

    /** Tries the stage alone on a whole batch. The rows that others have passed would mislead if they are related. */
    final void sample(Batch batch, int[] rows) {
        double rate = (double) narrow(batch, rows, false) / batch.rowCount();
        passRate = Double.isNaN(passRate) ? rate : (passRate + rate) / 2;
    }

    /** The share of rows that passed in samples, with more weight on recent ones. */
    final double passRate() {
        return passRate;
    }

    /** Tests a condition with a generated loop. */
    static final class OfCondition extends FilterStage {
        private static final int COST_OF_TEXT_OR_BRANCHES = 3;

        private record Compiled(Program program, LoopSite first, LoopSite later) {}

        final Term condition;
        private final Workspace workspace;
        private final Tiers<Compiled> tiers;
        private final int cost;
        private final @Nullable ColumnRange range;

        OfCondition(Term condition, Workspace workspace) {
            this.condition = condition;
            this.workspace = workspace;
            cost = condition.anyNode(
                            node -> node.type().isBytes() || node instanceof Term.Bulk || Branches.areNeededFor(node))
                    ? COST_OF_TEXT_OR_BRANCHES
                    : 1;
            range = ColumnRange.of(condition).orElse(null);
            tiers = new Tiers<>(List.of(condition), workspace, fused -> {
                Program program = new Program(workspace, fused, true);
                List<Term> straight = List.of(program.lower(condition));
                return new Compiled(
                        program,
                        new LoopSite(Kernel.Kind.SELECT, straight, List.of()),
                        new LoopSite(Kernel.Kind.REFINE, straight, List.of()));
            });
        }

        @Override
        int narrow(Batch view, int[] rows, boolean listed) {
            workspace.release(0);
            Compiled compiled = tiers.forBatch(view.rowCount());
            LoopSite site = listed ? compiled.later : compiled.first;
            site.frame().rows = rows;
            site.run(compiled.program.run(view), view.rowCount());
            return site.frame().selected;
        }

        @Override
        boolean canMask(Batch batch) {
            return range != null && RowMask.canTest(batch.column(range.column()), range.min(), range.max());
        }

        @Override
        void mask(Batch batch, RowMask mask) {
            mask.keep(batch.column(Objects.requireNonNull(range).column()), range.min(), range.max());
        }

        @Override
        int cost() {
            return cost;
        }
    }

    /** Applies a sieve to one column. */
    static final class OfSieve extends FilterStage {
        private final int column;
        private final Sieve sieve;
        private final RowMask passing = new RowMask();
        private int[] places = Scratch.NO_INTS;

        OfSieve(int column, Sieve sieve) {
            this.column = column;
            this.sieve = sieve;
        }

        @Override
        int narrow(Batch view, int[] rows, boolean listed) {
            passing.reset(view.rowCount());
            mask(view, passing);
            int kept = passing.count();
            places = Scratch.atLeast(places, kept + RowMask.SLACK);
            passing.list(listed ? places : rows);
            for (int i = 0; listed && i < kept; i++) {
                rows[i] = rows[places[i]];
            }
            return kept;
        }

        @Override
        boolean canMask(Batch batch) {
            return true;
        }

        @Override
        void mask(Batch batch, RowMask mask) {
            mask.keep(batch.column(column), sieve);
        }

        @Override
        int cost() {
            return 2;
        }
    }
}
