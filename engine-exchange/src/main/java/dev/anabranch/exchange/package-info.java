/** Exchanges as a plan describes them: where rows go, and in what order they arrive. */
@NullMarked
package dev.anabranch.exchange;

import org.jspecify.annotations.NullMarked;
