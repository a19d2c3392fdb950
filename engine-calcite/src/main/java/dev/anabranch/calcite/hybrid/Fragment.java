package dev.anabranch.calcite.hybrid;

import dev.anabranch.Plan;
import dev.anabranch.calcite.planning.Optimizer;
import dev.anabranch.calcite.translate.Bindings;
import dev.anabranch.calcite.translate.CalciteFunctions;
import dev.anabranch.calcite.translate.Codec;
import dev.anabranch.calcite.translate.PlanTranslator;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** A part of a statement that is one plan for the engine, optimized and translated once and started many times. */
final class Fragment {
    private final RelNode tree;
    private final List<Foreign> inputs;
    private final CalciteFunctions functions;
    private final Codec[] codecs;
    private final Bindings unbound;
    private final Plan template;

    /** Throws a {@link QueryException} for what the engine cannot run. */
    Fragment(RelNode logical, CalciteFunctions functions) {
        this.functions = functions;
        codecs = Codec.ofFields(logical.getRowType());
        ForeignInputs foreign = new ForeignInputs();
        try {
            tree = foreign.rewrite(Optimizer.optimize(
                    logical,
                    (condition, source) ->
                            PlanTranslator.condition(condition, source.schema().names(), functions, null)));
        } catch (Optimizer.Unsupported e) {
            throw new QueryException(ErrorCategory.INVALID_PLAN, "the engine cannot run " + e.getMessage(), e);
        }
        inputs = foreign.found();
        unbound = bindings(null, index -> Linq4j::emptyEnumerable, null);
        template = new PlanTranslator(unbound).translate(tree);
        // Planning may refuse too, and had better do so while Calcite can still take over.
        template.explain();
    }

    RelNode tree() {
        return tree;
    }

    List<RelNode> inputs() {
        return inputs.stream().map(Foreign::tree).toList();
    }

    Codec[] codecs() {
        return codecs;
    }

    String explain() {
        return template.explain();
    }

    /** The plan that serves every execution, with parameters, if there is one. */
    Optional<Plan> template() {
        return inputs.isEmpty() && !unbound.wasExecutionMissed() ? Optional.of(template) : Optional.empty();
    }

    /** The values of the template's parameters, unless it cannot serve, as when their types do not hold them. */
    Optional<Map<String, @Nullable Object>> templateValues(DataContext execution) {
        return template().flatMap(plan -> unbound.valuesIn(execution, plan.parameters()));
    }

    boolean canRun(DataContext execution) {
        return unbound.canRun(execution);
    }

    /** A plan for one execution alone. */
    Plan planFor(DataContext execution, IntFunction<Supplier<Enumerable<?>>> rows, @Nullable ReaderThread reader) {
        return new PlanTranslator(bindings(execution, rows, reader)).translate(tree);
    }

    private Bindings bindings(
            @Nullable DataContext execution, IntFunction<Supplier<Enumerable<?>>> rows, @Nullable ReaderThread reader) {
        return new Bindings(functions, execution, node -> {
            int index = node instanceof Foreign ? inputs.indexOf(node) : -1;
            return index < 0
                    ? null
                    : new ForeignSource(inputs.get(index), "Calcite's input " + index, rows.apply(index), reader);
        });
    }
}
