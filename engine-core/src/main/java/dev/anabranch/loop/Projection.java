package dev.anabranch.loop;

import dev.anabranch.term.Term;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.util.List;

/** Computes terms over batches. Plain columns and constants pass through as views. */
public final class Projection {
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Compiled(Program program, int[] outputs) {}

    private final List<Term> terms;
    private final Workspace workspace;
    private final Tiers<Compiled> tiers;

    /** Fuses once terms of this shape have seen {@code fuseAfterRows} rows. */
    public Projection(List<Term> terms, long fuseAfterRows) {
        this(terms, new Workspace(fuseAfterRows), true);
    }

    Projection(List<Term> terms, Workspace workspace, boolean shortcuts) {
        this.terms = terms;
        this.workspace = workspace;
        tiers = new Tiers<>(terms, workspace, fused -> {
            Program program = new Program(workspace, fused, shortcuts);
            return new Compiled(program, program.compute(terms));
        });
    }

    /** One column per term, valid while the input is and until the next call. */
    public Batch apply(Batch batch) {
        workspace.release(0);
        return evaluate(batch);
    }

    /** Evaluates within a larger evaluation, whose buffers stay lent. */
    Batch evaluate(Batch batch) {
        Compiled compiled = tiers.forBatch(batch.rowCount());
        Vector[] registers = compiled.program.run(batch);
        Vector[] columns = new Vector[terms.size()];
        for (int i = 0; i < columns.length; i++) {
            Vector result = registers[compiled.outputs[i]];
            Type type = terms.get(i).type();
            columns[i] = result.type().equals(type) ? result : result.as(type);
        }
        return Batch.of(batch.rowCount(), columns);
    }
}
