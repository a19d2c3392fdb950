package dev.anabranch.calcite.hybrid;

import java.util.List;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.DelegatingEnumerator;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.TableScan;

/** Makes sure that work on Calcite's engine ends: when it is told to, and when it writes to a table that it reads. */
public final class Safeguards {
    private static final int ROWS_PER_CHECK = 256;

    private Safeguards() {}

    /** For a finished plan. Any long work keeps reading a source, or opens one again and again. */
    public static RelNode apply(RelNode node, Function<DataContext, Execution> executions) {
        boolean isSource = node.getInputs().stream().noneMatch(EnumerableRel.class::isInstance);
        if (isSource && node instanceof EnumerableRel && !(node instanceof EngineRel)) {
            return new Relay(node, (context, rows) -> watched(rows, executions.apply(context)));
        }
        boolean readsFirst = node instanceof TableModify change && change.isInsert() && readsItsTarget(change);
        return Trees.withInputs(node, input -> {
            RelNode safe = apply(input, executions);
            return readsFirst ? new Relay(safe, (context, rows) -> Linq4j.asEnumerable(rows.toList())) : safe;
        });
    }

    private static boolean readsItsTarget(TableModify change) {
        List<String> target = change.getTable().getQualifiedName();
        return Trees.anyNode(
                change.getInput(),
                node -> node instanceof TableScan scan
                        && scan.getTable().getQualifiedName().equals(target));
    }

    private static Enumerable<Object> watched(Enumerable<Object> rows, Execution execution) {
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
                        return delegate.moveNext();
                    }
                };
            }
        };
    }
}
