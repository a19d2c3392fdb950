/**
 * Turns Calcite's relational trees, expressions, types and values into the engine's. What cannot be translated is
 * refused with a {@code QueryException} that names it.
 */
@NullMarked
package dev.anabranch.calcite.translate;

import org.jspecify.annotations.NullMarked;
