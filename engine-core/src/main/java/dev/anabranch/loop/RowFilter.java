package dev.anabranch.loop;

import dev.anabranch.term.Term;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Selector;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the rows for which a condition is true. The parts of an AND run in stages, each on the rows that the earlier
 * ones passed; when fused, a stretch of cheap parts is one stage without branches.
 */
public final class RowFilter {
    private record Stage(Program program, LoopSite site) {}

    private final Workspace workspace;
    private final Tiers<List<Stage>> tiers;
    private final Selector selector = new Selector();
    private int[] rows = Scratch.NO_INTS;
    private int[] passed = Scratch.NO_INTS;

    /** Fuses once conditions of this shape have seen {@code fuseAfterRows} rows. */
    public RowFilter(Term condition, long fuseAfterRows) {
        workspace = new Workspace(fuseAfterRows);
        boolean isAnd = condition instanceof Term.Special special && special.construct() == Term.Construct.AND;
        List<Term> parts = isAnd ? condition.operands() : List.of(condition);
        tiers = new Tiers<>(parts, workspace, fused -> stages(parts, fused));
    }

    private List<Stage> stages(List<Term> parts, boolean fused) {
        List<Stage> stages = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= parts.size(); end++) {
            if (end == parts.size() || !mayRunAhead(parts.get(end))) {
                for (List<Term> stretch : Kernel.stretches(parts.subList(start, end), term -> term, fused)) {
                    Program program = new Program(workspace, fused, true);
                    List<Term> straight = stretch.stream().map(program::lower).toList();
                    stages.add(new Stage(program, new LoopSite(Kernel.Kind.SELECT, straight, List.of())));
                }
                start = end;
            }
        }
        return stages;
    }

    /** Whether a part is safe and cheap enough to run on rows that an earlier one rejects. */
    private static boolean mayRunAhead(Term part) {
        return !part.canFail() && !part.anyNode(node -> node.type().isBytes() || Branches.areNeededFor(node));
    }

    /** A view of the rows that pass, valid while the input is and until the next call. */
    public Batch apply(Batch batch) {
        int total = batch.rowCount();
        rows = Scratch.atLeast(rows, total);
        Batch view = batch;
        for (Stage stage : tiers.forBatch(total)) {
            int count = view.rowCount();
            boolean allSoFar = count == total;
            passed = allSoFar ? passed : Scratch.atLeast(passed, count);
            Frame frame = stage.site.frame();
            frame.rows = allSoFar ? rows : passed;
            workspace.release(0);
            stage.site.run(stage.program.run(view), count);
            if (frame.selected < count) {
                for (int i = 0; !allSoFar && i < frame.selected; i++) {
                    rows[i] = rows[passed[i]];
                }
                view = selector.select(batch, rows, frame.selected);
            }
            if (frame.selected == 0) {
                break;
            }
        }
        return view;
    }
}
