/**
 * Scalar expressions as a host writes them, starting from {@link dev.anabranch.expression.Expressions}. They refer to
 * columns by name; a plan's verbs check names and types.
 */
@NullMarked
package dev.anabranch.expression;

import org.jspecify.annotations.NullMarked;
