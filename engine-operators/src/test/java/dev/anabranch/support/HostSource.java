package dev.anabranch.support;

import dev.anabranch.Plan;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** A source called {@code host} whose splits a test writes. */
public record HostSource(Schema schema, Function<ScanRequest, List<Split>> splitter) implements TableSource {
    /** A scan of these splits of {@link NumberSource#SCHEMA}. */
    public static Plan scan(Split... splits) {
        return Plan.scan(new HostSource(NumberSource.SCHEMA, request -> List.of(splits)));
    }

    /** A reader that gives these batches as they are. */
    public static SplitReader reading(Batch... batches) {
        Iterator<Batch> rest = List.of(batches).iterator();
        return () -> rest.hasNext() ? rest.next() : null;
    }

    @Override
    public String name() {
        return "host";
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        return splitter.apply(request);
    }
}
