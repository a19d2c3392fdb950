package dev.anabranch.loop;

import dev.anabranch.term.Term;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Folds each row of a batch into its group. When fused, one loop computes all the values and updates all the words. */
public final class GroupUpdate {
    private record Compiled(Program program, List<LoopSite> sites) {}

    private final Workspace workspace;
    private final Tiers<Compiled> tiers;

    /** Fuses once values of this shape have seen {@code fuseAfterRows} rows. */
    public GroupUpdate(List<Accumulation> accumulations, long fuseAfterRows) {
        workspace = new Workspace(fuseAfterRows);
        tiers = new Tiers<>(valuesOf(accumulations), workspace, fused -> compile(accumulations, fused));
    }

    private Compiled compile(List<Accumulation> accumulations, boolean fused) {
        Program program = new Program(workspace, fused, true);
        List<Accumulation> straight = accumulations.stream()
                .map(each -> new Accumulation(each.target(), program.operand(each.value())))
                .toList();
        List<LoopSite> sites = new ArrayList<>();
        for (List<Accumulation> stretch : Kernel.stretches(straight, Accumulation::value, fused)) {
            sites.add(new LoopSite(
                    Kernel.Kind.UPDATE,
                    valuesOf(stretch),
                    stretch.stream().map(Accumulation::target).toList()));
        }
        return new Compiled(program, sites);
    }

    private static List<Term> valuesOf(List<Accumulation> accumulations) {
        return accumulations.stream().map(Accumulation::value).toList();
    }

    /** Updates, for each row, the group at its {@linkplain Address address} in these pages. */
    public void apply(Batch batch, int[] addresses, long[][] pages) {
        workspace.release(0);
        Compiled compiled = tiers.forBatch(batch.rowCount());
        Vector[] registers = compiled.program.run(batch);
        for (LoopSite site : compiled.sites) {
            site.frame().rows = addresses;
            site.frame().pages = pages;
            site.run(registers, batch.rowCount());
        }
    }
}
