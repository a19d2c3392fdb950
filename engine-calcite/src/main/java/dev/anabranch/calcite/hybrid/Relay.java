package dev.anabranch.calcite.hybrid;

import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.function.Function2;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/** A node in a plan that Calcite has finished, which passes its input's rows on through our code. */
final class Relay extends SingleRel implements EnumerableRel {
    private final Function2<DataContext, Enumerable<Object>, Enumerable<Object>> code;

    Relay(RelNode input, Function2<DataContext, Enumerable<Object>, Enumerable<Object>> code) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.code = code;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Relay(sole(inputs), code);
    }

    @Override
    @SuppressWarnings("unchecked") // Generated code has raw types.
    public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
        Result rows = implementor.visitChild(this, 0, (EnumerableRel) getInput(), preference);
        BlockBuilder block = new BlockBuilder();
        block.add(Expressions.convert_(
                Expressions.call(
                        implementor.stash(code, Function2.class),
                        Types.lookupMethod(Function2.class, "apply", Object.class, Object.class),
                        DataContext.ROOT,
                        block.append("rows", rows.block)),
                Enumerable.class));
        return implementor.result(rows.physType, block.toBlock());
    }
}
