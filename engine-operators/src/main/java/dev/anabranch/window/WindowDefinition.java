package dev.anabranch.window;

import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.loop.Projection;
import dev.anabranch.operator.Distribution;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.sort.SortedRanges;
import dev.anabranch.sort.SortingFactory;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds a column for each of some functions over one window. */
public record WindowDefinition(Window window, List<WindowFunction> functions) implements OperatorDefinition {
    public WindowDefinition {
        functions = List.copyOf(functions);
    }

    /** The order that brings each partition together, in its order. */
    List<SortKey> keys() {
        return Stream.concat(window.partition().stream().map(SortKey::asc), window.order().stream())
                .toList();
    }

    @Override
    public String name() {
        return "window";
    }

    @Override
    public String details() {
        return functions.stream().map(Object::toString).collect(Collectors.joining(", ")) + " over " + window;
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return new BoundWindow(this, inputs.get(0)).outputSchema();
    }

    @Override
    public Need need(int input) {
        return Need.anyLane().whole();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return new Layout(Distribution.ANY, keys(), true);
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new WindowDefinition(
                window,
                functions.stream().filter(each -> wanted.contains(each.name())).toList());
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        Set<String> read = new HashSet<>(wanted);
        read.addAll(SortKey.columnsOf(keys()));
        functions.forEach(function -> function.arguments().forEach(argument -> read.addAll(argument.columns())));
        return read;
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        BoundWindow bound = new BoundWindow(this, context.inputSchema(0));
        return new SortingFactory(new SortedRanges(context, bound.storedSchema(), bound.storedKeys())) {
            private @Nullable WindowRun run;

            @Override
            public Operator openSink(int input, LaneContext lane) {
                return ranges.openSink(lane, new Projection(bound.storedTerms(), context.fuseAfterRows())::apply);
            }

            @Override
            public synchronized Operator open(LaneContext lane) {
                if (run == null) {
                    run = new WindowRun(context, bound, ranges);
                }
                return new WindowOutput(context, run, ranges.openReader(lane));
            }
        };
    }
}
