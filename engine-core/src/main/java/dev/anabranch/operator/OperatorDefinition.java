package dev.anabranch.operator;

import dev.anabranch.type.Schema;
import java.util.List;
import java.util.Set;

/**
 * An operator as it stands in a plan: immutable, and shared by every query that runs the plan. It refers to columns by
 * name, since the planner drops the ones that nothing reads. The defaults are one lane and every column, so a
 * definition that says nothing more is correct.
 */
public interface OperatorDefinition {
    /** The output columns. Called when the plan is built, to check names and types, and again after pruning. */
    Schema outputSchema(List<Schema> inputs);

    /** Starts the operator for one query, just before its first lane runs. */
    OperatorFactory start(OperatorContext context);

    /** A word or two for {@code explain()}, profiles and errors. */
    default String name() {
        return getClass().getSimpleName();
    }

    /** What follows the name in {@code explain()}. */
    default String details() {
        return "";
    }

    /** How an input's rows must be spread over lanes and ordered. The planner sees to it. */
    default Need need(int input) {
        return Need.oneLane();
    }

    /**
     * How the output is spread and ordered, given the layout of every input. Return an input's layout only if the
     * output keeps its rows' order and key values, and all output for a batch is emitted before the next is read.
     * An operator with no streaming input runs in one lane unless this says otherwise.
     */
    default Layout gives(List<Layout> inputs) {
        return Layout.ONE_LANE;
    }

    /** This operator for a plan that uses only these of its output columns. It may still give more. */
    default OperatorDefinition prunedTo(Set<String> wanted) {
        return this;
    }

    /** The columns of an input that are needed for these output columns. Names that it lacks are ignored. */
    default Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        return Set.copyOf(available.names());
    }

    /** Whether it writes somewhere. It then sees each row exactly once, even under a limit that needs no more. */
    default boolean hasSideEffects() {
        return false;
    }

    /**
     * Whether each row is so much work, like an index lookup, that even a few are worth spreading. The planner then
     * deals a serial input out to the lanes, if the operator needs {@link Need#anyLane}.
     */
    default boolean isCostlyPerRow() {
        return false;
    }
}
