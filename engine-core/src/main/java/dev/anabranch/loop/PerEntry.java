package dev.anabranch.loop;

import dev.anabranch.term.Term;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Dictionary;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a term of one text column, or a function of whole vectors of any one column.
 * When the column comes with a dictionary, the term runs once per entry and the
 * result is a dictionary with the same codes. A term that can fail is never treated so, since no row may use the
 * entry that it fails on.
 */
final class PerEntry {
    private static final int ENTRIES_PER_RUN = 4096;

    private final int column;
    private final Type type;
    private final Workspace workspace;
    private final Projection direct;
    private @Nullable Dictionary dictionary;
    private @Nullable Dictionary results;
    private long rowsWithDictionary;

    private PerEntry(Term term, int column, Workspace workspace) {
        this.column = column;
        this.workspace = workspace;
        type = term.type();
        direct = new Projection(List.of(term), workspace, false);
    }

    static Optional<PerEntry> of(Term term, Workspace workspace) {
        int[] column = {-1};
        boolean unsuited = term.canFail()
                || term.anyNode(node -> {
                    if (!(node instanceof Term.Input input)) {
                        return false;
                    }
                    boolean another = column[0] >= 0 && column[0] != input.index();
                    column[0] = input.index();
                    return another || !(input.type().isBytes() || term instanceof Term.Bulk);
                });
        return unsuited || column[0] < 0 ? Optional.empty() : Optional.of(new PerEntry(term, column[0], workspace));
    }

    @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
    Vector evaluate(Batch batch) {
        Vector input = batch.column(column);
        Dictionary current = input.dictionary();
        if (current != dictionary) {
            dictionary = current;
            results = null;
            rowsWithDictionary = 0;
        }
        rowsWithDictionary += batch.rowCount();
        // Waiting for as many rows as entries means that a large dictionary at most doubles the work.
        if (current != null && results == null && rowsWithDictionary >= current.size()) {
            results = evaluateEntries(current);
        }
        return results == null ? direct.evaluate(batch).column(0) : input.withDictionary(results);
    }

    private Dictionary evaluateEntries(Dictionary source) {
        VectorBuffer values = new VectorBuffer(type);
        Vector[] columns = new Vector[column + 1];
        for (int from = 0; from < source.size(); from += ENTRIES_PER_RUN) {
            int count = Math.min(ENTRIES_PER_RUN, source.size() - from);
            int mark = workspace.mark();
            Arrays.fill(columns, source.entries().from(from));
            values.append(direct.evaluate(Batch.of(count, columns)).column(0), null, 0, count);
            workspace.release(mark);
        }
        return new Dictionary(type, values.vector().storage(), source.size());
    }
}
