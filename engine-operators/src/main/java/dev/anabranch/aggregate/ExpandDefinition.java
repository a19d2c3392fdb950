package dev.anabranch.aggregate;

import dev.anabranch.loop.Projection;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.set.UnionAllDefinition;
import dev.anabranch.stream.ProjectDefinition;
import dev.anabranch.term.Binder;
import dev.anabranch.term.Term;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row several times, once for each variant.
 *
 * @param variants projections whose columns have the same names and types
 */
record ExpandDefinition(List<ProjectDefinition> variants) implements OperatorDefinition {
    @Override
    public String name() {
        return "expand";
    }

    @Override
    public String details() {
        return variants.size() + " ways";
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return UnionAllDefinition.covering(
                variants.stream().map(variant -> variant.outputSchema(inputs)).toList());
    }

    @Override
    public Need need(int input) {
        return Need.anyLane();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return Layout.ANY;
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new ExpandDefinition(variants.stream()
                .map(variant -> (ProjectDefinition) variant.prunedTo(wanted))
                .toList());
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        return variants.stream()
                .flatMap(variant -> variant.columnsRead(input, available, wanted).stream())
                .collect(Collectors.toSet());
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        List<List<Term>> terms = variants.stream()
                .map(variant -> variant.outputs().stream()
                        .map(output -> Binder.bind(output.expression(), context.inputSchema(0)))
                        .toList())
                .toList();
        return lane -> new Expand(
                lane.input(0),
                terms.stream()
                        .map(each -> new Projection(each, context.fuseAfterRows()))
                        .toList());
    }

    private static final class Expand implements Operator {
        private final Input input;
        private final List<Projection> variants;
        private @Nullable Batch batch;
        private int next;

        Expand(Input input, List<Projection> variants) {
            this.input = input;
            this.variants = variants;
        }

        @Override
        public Step step() {
            if (next == 0) {
                batch = input.poll();
            }
            if (batch == null) {
                return input.needOrDone();
            }
            Projection variant = variants.get(next);
            next = (next + 1) % variants.size();
            return Step.emit(variant.apply(batch));
        }
    }
}
