/** Aggregate functions as a host writes them, starting from {@link dev.anabranch.function.Aggregates}. */
@NullMarked
package dev.anabranch.function;

import org.jspecify.annotations.NullMarked;
