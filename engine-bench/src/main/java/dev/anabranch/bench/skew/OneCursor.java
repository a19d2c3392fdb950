package dev.anabranch.bench.skew;

import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table as a host with only a cursor would offer it: in one split, and of unknown size. */
record OneCursor(TableSource table) implements TableSource {
    @Override
    public Schema schema() {
        return table.schema();
    }

    @Override
    public String name() {
        return table.name();
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        return List.of(() -> new Chain(table.splits(request).iterator()));
    }

    private static final class Chain implements SplitReader {
        private final Iterator<Split> rest;
        private SplitReader current = () -> null;

        Chain(Iterator<Split> splits) {
            rest = splits;
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = current.next();
            while (batch == null && rest.hasNext()) {
                current.close();
                current = rest.next().open();
                batch = current.next();
            }
            return batch;
        }

        @Override
        public void close() {
            current.close();
        }
    }
}
