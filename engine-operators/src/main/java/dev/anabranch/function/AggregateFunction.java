package dev.anabranch.function;

import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;

/**
 * A host's own aggregate function, for {@link Aggregates#call}. A group's state is a fixed number of words, from
 * {@code state[at]} on, which the engine stores, moves between lanes and spills. A function touches no other words and
 * keeps no state of its own, since all lanes call it at once. Values and partial states come in any order. NULLs never
 * reach it, and a group without values is NULL.
 *
 * <pre>{@code
 * public void add(long[] state, int at, Vector values, int row) { state[at] ^= values.getLong(row); }
 * public void merge(long[] state, int at, long[] other) { state[at] ^= other[0]; }
 * public void finish(long[] state, VectorBuffer result) { result.appendLong(state[0]); }
 * }</pre>
 */
public interface AggregateFunction {
    /** The most words in a state. */
    int MAX_STATE_WORDS = 1024;

    /** What plans and errors call it. */
    String name();

    /** The type to which the argument is cast. */
    Type argumentType();

    Type resultType();

    /** The size of a state, from 1 to {@link #MAX_STATE_WORDS}. */
    int stateWords();

    /** Prepares a state, whose words are all zero, for its first value. */
    default void start(long[] state, int at) {}

    /** Folds in the value of one row. */
    void add(long[] state, int at, Vector values, int row);

    /** Folds in another state of the same group, which starts at {@code other[0]}. Both have had a value. */
    void merge(long[] state, int at, long[] other);

    /** Appends exactly one value, which may be NULL, for the state that starts at {@code state[0]}. */
    void finish(long[] state, VectorBuffer result);
}
