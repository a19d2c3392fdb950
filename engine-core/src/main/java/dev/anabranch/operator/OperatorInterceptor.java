package dev.anabranch.operator;

/**
 * Starts the operators of a query in the engine's place, so that a test can watch or disturb them. Exchanges and the uses
 * of a shared sub-plan do not pass through it.
 */
@FunctionalInterface
public interface OperatorInterceptor {
    /** Gives {@code definition.start(context)}, or a factory that stands in for it. */
    OperatorFactory start(OperatorDefinition definition, int inputCount, OperatorContext context);
}
