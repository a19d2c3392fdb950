package dev.anabranch.testing;

import dev.anabranch.Plan;
import dev.anabranch.operator.OperatorDefinition;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a check runs.
 *
 * @param plan the plan over some inputs
 * @param operatorClass the class of the one operator under test; null to watch the built-in ones around it too
 */
record Subject(
        String name,
        Function<List<Plan>, Plan> plan,
        @Nullable Class<?> operatorClass) {
    /** The same with more steps above it. */
    Subject then(UnaryOperator<Plan> more) {
        return new Subject(name, plan.andThen(more), operatorClass);
    }

    boolean watches(OperatorDefinition definition) {
        return operatorClass == null || isUnderTest(definition);
    }

    /** Any operator of the host's counts, since pruning may have turned the one that was given into another. */
    boolean isUnderTest(OperatorDefinition definition) {
        return definition.getClass() == operatorClass
                || !definition.getClass().getName().startsWith("dev.anabranch.");
    }
}
