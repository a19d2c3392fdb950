/** What all commands share: their options, the definition of a workload, and timing. */
@NullMarked
package dev.anabranch.bench.harness;

import org.jspecify.annotations.NullMarked;
