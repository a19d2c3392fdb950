/** Tables with skewed keys, and queries that fall into the traps that they set. */
@NullMarked
package dev.anabranch.bench.skew;

import org.jspecify.annotations.NullMarked;
