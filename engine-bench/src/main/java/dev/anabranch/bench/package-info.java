/** The command line of {@code engine-bench/run}. */
@NullMarked
package dev.anabranch.bench;

import org.jspecify.annotations.NullMarked;
