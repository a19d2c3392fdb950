/**
 * Expressions after binding: typed trees whose every operation is a plain Java method. SQL's typing rules live here,
 * so the loop generator only wires calls, loads and NULL checks.
 */
@NullMarked
package dev.anabranch.term;

import org.jspecify.annotations.NullMarked;
