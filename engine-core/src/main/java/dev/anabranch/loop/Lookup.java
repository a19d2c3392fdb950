package dev.anabranch.loop;

import dev.anabranch.term.Term;
import dev.anabranch.vector.Batch;
import java.util.List;

/** Reads, for each row, the entry of a table at an index that a term computes. */
public final class Lookup {
    private record Compiled(Program program, LoopSite site) {}

    private final Workspace workspace;
    private final Tiers<Compiled> tiers;

    /** Fuses once indexes of this shape have seen {@code fuseAfterRows} rows. The index is never NULL. */
    public Lookup(Term index, long fuseAfterRows) {
        workspace = new Workspace(fuseAfterRows);
        tiers = new Tiers<>(List.of(index), workspace, fused -> {
            Program program = new Program(workspace, fused, true);
            return new Compiled(program, new LoopSite(Kernel.Kind.LOOKUP, List.of(program.lower(index)), List.of()));
        });
    }

    /** Writes each row's entry to {@code entries}, and returns whether any was negative. */
    public boolean apply(Batch batch, int[] table, int[] entries) {
        workspace.release(0);
        Compiled compiled = tiers.forBatch(batch.rowCount());
        Frame frame = compiled.site.frame();
        frame.table = table;
        frame.rows = entries;
        compiled.site.run(compiled.program.run(batch), batch.rowCount());
        return frame.selected < 0;
    }
}
