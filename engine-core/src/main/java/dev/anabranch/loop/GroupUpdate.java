package dev.anabranch.loop;

import dev.anabranch.store.RowStore;
import dev.anabranch.term.Accumulator;
import dev.anabranch.term.Term;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Folds each row of a batch into its group. When fused, one loop computes all the values and updates all the words. */
public final class GroupUpdate {
    // This many values of so few bits cannot take a sum of at most 62 bits past 63.
    static final int NARROW_BITS = 51;
    private static final int MAX_ROWS_WITHOUT_CARRY = 1 << (62 - (NARROW_BITS - 1));

    private record Compiled(
            Program program, List<List<Accumulation>> stretches, Map<Kernel.Kind, List<LoopSite>> sites) {}

    private final Workspace workspace;
    private final Tiers<Compiled> tiers;
    private final int[] sumWords;

    /** Fuses once values of this shape have seen {@code fuseAfterRows} rows. */
    public GroupUpdate(List<Accumulation> accumulations, long fuseAfterRows) {
        workspace = new Workspace(fuseAfterRows);
        tiers = new Tiers<>(valuesOf(accumulations), workspace, fused -> compile(accumulations, fused));
        sumWords = accumulations.stream()
                .map(Accumulation::target)
                .filter(target -> target.accumulator() == Accumulator.SUM)
                .mapToInt(Accumulation.Target::word)
                .toArray();
    }

    private Compiled compile(List<Accumulation> accumulations, boolean fused) {
        Program program = new Program(workspace, fused, true);
        List<Accumulation> straight = accumulations.stream()
                .map(each -> new Accumulation(each.target(), program.operand(each.value())))
                .toList();
        List<List<Accumulation>> stretches = Kernel.stretches(straight, Accumulation::value, fused);
        return new Compiled(program, stretches, new EnumMap<>(Kernel.Kind.class));
    }

    private static List<LoopSite> sites(Kernel.Kind kind, List<List<Accumulation>> stretches) {
        return stretches.stream().map(stretch -> site(kind, stretch)).toList();
    }

    /** Targets are counted from the first, so that one loop serves like aggregates wherever their states lie. */
    private static LoopSite site(Kernel.Kind kind, List<Accumulation> stretch) {
        int firstWord = stretch.getFirst().target().word();
        LoopSite site = new LoopSite(
                kind,
                valuesOf(stretch),
                stretch.stream()
                        .map(Accumulation::target)
                        .map(target -> new Accumulation.Target(target.accumulator(), target.word() - firstWord))
                        .toList());
        site.frame().firstWord = firstWord;
        return site;
    }

    private static List<Term> valuesOf(List<Accumulation> accumulations) {
        return accumulations.stream().map(Accumulation::value).toList();
    }

    /** Updates, for each row, the group at its address in the store. */
    public void apply(Batch batch, int[] addresses, RowStore groups) {
        workspace.release(0);
        Compiled compiled = tiers.forBatch(batch.rowCount());
        Vector[] registers = compiled.program.run(batch);
        Kernel.Kind kind = !areFewAndSmall(groups, batch.rowCount())
                ? Kernel.Kind.UPDATE
                : groups.rowCount() == 1 ? Kernel.Kind.UPDATE_ONE : Kernel.Kind.UPDATE_FEW;
        for (LoopSite site : compiled.sites.computeIfAbsent(kind, _ -> sites(kind, compiled.stretches))) {
            site.frame().rows = addresses;
            site.frame().pages = groups.pages();
            site.run(registers, batch.rowCount());
        }
    }

    /** Looking at the sums of a few groups once per batch is cheaper than looking for a carry in every row. */
    private boolean areFewAndSmall(RowStore groups, int rows) {
        if (groups.pageCount() != 1 || rows > MAX_ROWS_WITHOUT_CARRY) {
            return false;
        }
        long[] page = groups.pages()[0];
        int width = groups.layout().width();
        long magnitudes = 0;
        for (int word : sumWords) {
            for (int at = word, end = (int) groups.rowCount() * width; at < end; at += width) {
                magnitudes |= page[at] ^ (page[at] >> 63);
            }
        }
        return magnitudes >>> 62 == 0;
    }
}
