/**
 * Turns the tree that Calcite makes of a query into one that the engine runs well. {@link
 * dev.anabranch.calcite.planning.Optimizer} lists the steps. They work on a tree of their own, whose columns are
 * numbered across the whole query, so that a condition can move without being rewritten.
 */
@NullMarked
package dev.anabranch.calcite.planning;

import org.jspecify.annotations.NullMarked;
