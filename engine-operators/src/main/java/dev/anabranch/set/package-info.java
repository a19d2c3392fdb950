/**
 * Set operations. {@code UNION ALL} streams its inputs through the same lanes; the others count each different row of
 * such a union with the hash aggregate, and so run in parallel and spill as it does.
 */
@NullMarked
package dev.anabranch.set;

import org.jspecify.annotations.NullMarked;
