/**
 * The front door. Build a {@link dev.anabranch.Plan}, start it on an {@link dev.anabranch.Engine}, and read the
 * {@link dev.anabranch.Query}.
 */
@NullMarked
package dev.anabranch;

import org.jspecify.annotations.NullMarked;
