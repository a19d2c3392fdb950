package dev.anabranch.calcite;

import dev.anabranch.Plan;
import dev.anabranch.calcite.hybrid.HostPlans;
import java.util.Objects;
import org.apache.calcite.DataContext;
import org.apache.calcite.rel.RelNode;

/**
 * Plans from Calcite's relational trees, for hosts that plan without the driver. A tree may be logical or physical, and
 * may hold sub-queries; it is decorrelated and its joins are ordered. The plan has a column for each field. What the
 * engine cannot run is refused with a {@link QueryException} that names it.
 */
public final class RelPlans {
    private RelPlans() {}

    /**
     * A plan over {@link AnabranchTable}s that can be started any number of times. Its parameters are named {@code ?0},
     * {@code ?1} and so on.
     */
    public static Plan toPlan(RelNode tree) {
        return HostPlans.toPlan(tree, null);
    }

    /**
     * A plan that may also read any other Calcite table, on the engine's pool for blocking work. It takes its parameters
     * and the current time from the context. The planner of the tree's cluster plans the reading of those tables.
     */
    public static Plan toPlan(RelNode tree, DataContext context) {
        return HostPlans.toPlan(tree, Objects.requireNonNull(context));
    }
}
