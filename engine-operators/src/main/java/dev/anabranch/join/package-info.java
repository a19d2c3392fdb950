/**
 * Joins. Every lane of every join is a {@link dev.anabranch.join.Join}. Its {@link dev.anabranch.join.JoinMethod} (hash,
 * merge, nested loops or lookups) only lists the pairs of rows that may match; the join tests them, and gives what its
 * {@link dev.anabranch.join.JoinKind} asks for.
 */
@NullMarked
package dev.anabranch.join;

import org.jspecify.annotations.NullMarked;
