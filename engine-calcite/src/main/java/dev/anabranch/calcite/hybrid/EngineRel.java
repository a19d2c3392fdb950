package dev.anabranch.calcite.hybrid;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.function.Function0;
import org.apache.calcite.linq4j.function.Function2;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelVisitor;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.jspecify.annotations.Nullable;

/** A fragment as a node of Calcite's plan. Its inputs are the trees that feed the fragment. */
public final class EngineRel extends AbstractRelNode implements EnumerableRel {
    private final Fragment fragment;
    private final Function<DataContext, Execution> executions;
    private final double rowCount;
    private final List<RelNode> inputs;

    EngineRel(
            RelTraitSet traits,
            Fragment fragment,
            Function<DataContext, Execution> executions,
            double rowCount,
            List<RelNode> inputs) {
        super(fragment.tree().getCluster(), traits);
        this.fragment = fragment;
        this.executions = executions;
        this.rowCount = rowCount;
        this.inputs = new ArrayList<>(inputs);
        rowType = fragment.tree().getRowType();
    }

    /** The rows of a node that has no inputs, for which Calcite need not plan or compile anything. */
    public Enumerable<Object> bind(DataContext context) {
        return bind(context, new Function0<?>[0]);
    }

    private Enumerable<Object> bind(DataContext context, Function0<?>[] inputRows) {
        return new EngineRows(fragment, executions.apply(context), context, inputRows);
    }

    @Override
    @SuppressWarnings("unchecked") // Generated code has raw types.
    public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
        List<Expression> inputRows = new ArrayList<>();
        for (RelNode input : inputs) {
            Result rows = implementor.visitChild(this, inputRows.size(), (EnumerableRel) input, Prefer.ARRAY);
            BlockBuilder block = new BlockBuilder();
            JavaRowFormat format =
                    rows.physType.getFormat() == JavaRowFormat.SCALAR ? JavaRowFormat.SCALAR : JavaRowFormat.ARRAY;
            block.add(Expressions.return_(null, rows.physType.convertTo(block.append("rows", rows.block), format)));
            inputRows.add(Expressions.lambda(Function0.class, block.toBlock()));
        }
        Function2<DataContext, Function0<?>[], Enumerable<Object>> binder = this::bind;
        Expression call = Expressions.call(
                implementor.stash(binder, Function2.class),
                Types.lookupMethod(Function2.class, "apply", Object.class, Object.class),
                DataContext.ROOT,
                Expressions.newArrayInit(Function0.class, inputRows));
        return implementor.result(
                PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY),
                Blocks.toBlock(Expressions.convert_(call, Enumerable.class)));
    }

    /** Has Calcite's planner make the inputs enumerable, which so needs no rule of ours. */
    @Override
    public RelNode onRegister(RelOptPlanner planner) {
        return copy(
                traitSet,
                inputs.stream()
                        .map(input -> planner.ensureRegistered(input, null))
                        .map(input -> RelOptRule.convert(
                                planner, input, getCluster().traitSetOf(EnumerableConvention.INSTANCE)))
                        .toList());
    }

    @Override
    public List<RelNode> getInputs() {
        return List.copyOf(inputs);
    }

    @Override
    public void replaceInput(int index, RelNode input) {
        inputs.set(index, input);
        recomputeDigest();
    }

    @Override
    public void childrenAccept(RelVisitor visitor) {
        for (int i = 0; i < inputs.size(); i++) {
            visitor.visit(inputs.get(i), i, this);
        }
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> newInputs) {
        return new EngineRel(traits, fragment, executions, rowCount, newInputs);
    }

    @Override
    public double estimateRowCount(RelMetadataQuery metadata) {
        return rowCount;
    }

    @Override
    public boolean deepEquals(@Nullable Object other) {
        return other instanceof EngineRel rel && fragment.equals(rel.fragment) && super.deepEquals(other);
    }

    @Override
    public String getRelTypeName() {
        return "AnabranchQuery";
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        for (int i = 0; i < inputs.size(); i++) {
            writer.input("input#" + i, inputs.get(i));
        }
        return writer.item("plan", "\n" + fragment.explain().indent(8).stripTrailing());
    }
}
