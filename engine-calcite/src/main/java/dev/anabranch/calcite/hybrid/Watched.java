package dev.anabranch.calcite.hybrid;

import java.util.List;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.DelegatingEnumerator;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.function.Function2;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/** Passes on the rows that Calcite's engine reads, until the statement is cancelled or runs out of time. */
public final class Watched extends SingleRel implements EnumerableRel {
    private static final int ROWS_PER_CHECK = 256;

    private final Function<DataContext, Execution> executions;

    private Watched(RelNode input, Function<DataContext, Execution> executions) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.executions = executions;
    }

    /** For a finished plan. Any long work keeps reading a source, or opens one again and again. */
    public static RelNode aroundSources(RelNode node, Function<DataContext, Execution> executions) {
        boolean isSource = node.getInputs().stream().noneMatch(EnumerableRel.class::isInstance);
        return isSource && node instanceof EnumerableRel && !(node instanceof EngineRel)
                ? new Watched(node, executions)
                : Trees.withInputs(node, input -> aroundSources(input, executions));
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Watched(sole(inputs), executions);
    }

    @Override
    @SuppressWarnings("unchecked") // Generated code has raw types.
    public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
        Result rows = implementor.visitChild(this, 0, (EnumerableRel) getInput(), preference);
        BlockBuilder block = new BlockBuilder();
        Function2<DataContext, Enumerable<Object>, Enumerable<Object>> watcher = this::watch;
        block.add(Expressions.convert_(
                Expressions.call(
                        implementor.stash(watcher, Function2.class),
                        Types.lookupMethod(Function2.class, "apply", Object.class, Object.class),
                        DataContext.ROOT,
                        block.append("rows", rows.block)),
                Enumerable.class));
        return implementor.result(rows.physType, block.toBlock());
    }

    private Enumerable<Object> watch(DataContext context, Enumerable<Object> rows) {
        Execution execution = executions.apply(context);
        return new AbstractEnumerable<>() {
            @Override
            public Enumerator<Object> enumerator() {
                execution.check();
                return new DelegatingEnumerator<>(rows.enumerator()) {
                    private int count;

                    @Override
                    public boolean moveNext() {
                        if (++count % ROWS_PER_CHECK == 0) {
                            execution.check();
                        }
                        return super.moveNext();
                    }
                };
            }
        };
    }
}
