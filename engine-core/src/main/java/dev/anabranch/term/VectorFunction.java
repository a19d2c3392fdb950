package dev.anabranch.term;

import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;

/**
 * A function that runs over whole vectors instead of inside a generated loop, because it works from something prepared,
 * such as a set or a pattern, or has any number of operands. Thread-safe.
 */
public interface VectorFunction {
    /** The work, for one thread. */
    interface Evaluator {
        /** Writes a value for each row to an empty buffer. */
        void evaluate(Vector[] operands, int count, VectorBuffer out);
    }

    Evaluator newEvaluator();

    /** Whether a NULL operand can make the result NULL. */
    default boolean passesNulls() {
        return true;
    }

    /** Whether the result can be NULL when no operand is. */
    default boolean makesNulls() {
        return false;
    }

    default boolean canFail() {
        return false;
    }

    default boolean isDeterministic() {
        return true;
    }
}
