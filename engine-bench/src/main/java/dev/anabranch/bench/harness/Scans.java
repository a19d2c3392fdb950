package dev.anabranch.bench.harness;

import dev.anabranch.error.Limits;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.List;

/** Reads a table without an engine. */
public final class Scans {
    private Scans() {}

    /** What to do with each batch, which is only borrowed. */
    @FunctionalInterface
    public interface Visitor<E extends Exception> {
        void visit(Batch batch) throws E;
    }

    public static <E extends Exception> void forEachBatch(TableSource table, Schema columns, Visitor<E> visitor)
            throws E {
        for (Split split :
                table.splits(new ScanRequest(table.schema(), columns, List.of(), Limits.BATCH_ROWS.most()))) {
            try (SplitReader reader = split.open()) {
                for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                    visitor.visit(batch);
                }
            }
        }
    }
}
