package dev.anabranch.stream;

import dev.anabranch.operator.Layout;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.type.Schema;
import java.util.List;

/**
 * A scan under enough work that, if its source turns out to have one split, the lanes had better take turns at it.
 *
 * @param spreadsUnknownSize whether to do so for a source that may be tiny, as it can where lanes cost no exchange
 */
public record SpreadScanDefinition(ScanDefinition scan, boolean spreadsUnknownSize) implements OperatorDefinition {
    @Override
    public String name() {
        return scan.name();
    }

    @Override
    public String details() {
        return scan.details();
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return scan.outputSchema(inputs);
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return scan.gives(inputs);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        OperatorFactory plain = scan.start(context);
        int worthwhile = ScanDefinition.lanesFor(
                scan.source().rowCount().orElse(spreadsUnknownSize ? Long.MAX_VALUE : 0), scan.columns());
        return worthwhile > 1 && plain.usefulLanes() == 1 ? new SharedScan(context, plain, worthwhile) : plain;
    }
}
