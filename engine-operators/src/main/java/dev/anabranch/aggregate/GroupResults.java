package dev.anabranch.aggregate;

import dev.anabranch.loop.Projection;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.Arrays;
import java.util.List;

/** Turns finished groups into output rows. For one thread. */
final class GroupResults {
    private final List<FunctionState> functions;
    private final List<VectorBuffer> buffers;
    private final Projection results;

    GroupResults(GroupStates states, long fuseAfterRows) {
        functions = states.functions();
        buffers = functions.stream()
                .map(each -> new VectorBuffer(each.function().resultType()))
                .toList();
        results = new Projection(states.results(), fuseAfterRows);
    }

    /** Valid while the groups are, and until the next call. */
    Batch of(Batch groups) {
        Vector[] columns = new Vector[groups.columnCount()];
        Arrays.setAll(columns, groups::column);
        for (int i = 0; i < functions.size(); i++) {
            columns[functions.get(i).firstColumn()] = functions.get(i).finish(groups, buffers.get(i));
        }
        return results.apply(Batch.of(groups.rowCount(), columns));
    }
}
