package dev.anabranch.calcite.planning;

import dev.anabranch.expression.Expression;
import dev.anabranch.source.TableSource;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/**
 * Plans a query:
 *
 * <pre>
 * RelNode --RelReader--&gt; Node --PushDown--&gt; --JoinOrder--&gt; --Reductions--&gt; Node --RelOutput--&gt; RelNode
 *           Subqueries                        EarlyGrouping                        Sharing
 *           Decorrelator
 * </pre>
 *
 * <p>The result has the query's row type, and no sub-query. Every join in it is a {@link PlannedJoin}, and a sub-plan
 * that is worth computing only once is one object.
 */
public final class Optimizer {
    /** The query has a form that cannot be planned for the engine. */
    public static final class Unsupported extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unsupported(String what) {
            super(what);
        }
    }

    private Optimizer() {}

    /**
     * Gives a tree with the same rows.
     *
     * @param translation gives a condition on a source's columns as that source can judge it, if possible
     * @throws Unsupported if a sub-query or join cannot be made one of the engine's joins
     */
    public static RelNode optimize(RelNode query, BiFunction<RexNode, TableSource, Optional<Expression>> translation) {
        Columns columns = new Columns(query.getCluster().getRexBuilder());
        Estimates estimates = new Estimates(new TableStatistics(translation));
        RelReader.Read read = new RelReader(columns, input -> optimize(input, translation)).read(query);
        Node plan = new PushDown(columns).apply(read.node());
        plan = new JoinOrder(columns, estimates).apply(plan);
        plan = new Reductions(columns, estimates).apply(plan);
        return RelOutput.write(plan, read.fields(), query, columns, estimates);
    }
}
