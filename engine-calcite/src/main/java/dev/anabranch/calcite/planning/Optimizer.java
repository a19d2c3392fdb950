package dev.anabranch.calcite.planning;

import java.util.function.BiFunction;
import dev.anabranch.expression.Expression;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import dev.anabranch.source.TableSource;
import org.apache.calcite.rel.RelNode;

/** Plans a query. */
public final class Optimizer {
    /** The query has a form that cannot be planned for the engine. */
    public static final class Unsupported extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unsupported(String what) {
            super(what);
        }
    }

    private Optimizer() {}

    public static RelNode optimize(RelNode query, BiFunction<RexNode, TableSource, Optional<Expression>> translation) {
        return query;
    }
}
