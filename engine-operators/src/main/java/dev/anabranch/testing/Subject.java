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
 * @param operatorClass the one operator that is watched, and held to releasing all that it reserved; null to watch all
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

    boolean isUnderTest(OperatorDefinition definition) {
        return definition.getClass() == operatorClass;
    }
}
