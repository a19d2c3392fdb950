/**
 * Rows held by column. A {@link dev.anabranch.vector.Vector} is a read-only view of primitive arrays; the buffers own
 * arrays and fill them.
 */
@NullMarked
package dev.anabranch.vector;

import org.jspecify.annotations.NullMarked;
