/**
 * The deterministic simulator: the real engine on one thread, where a seed decides the plan, the data, the settings,
 * which lane takes the next step, and what goes wrong. Each run is checked against the same query run serially.
 */
@NullMarked
package dev.anabranch.bench.simulate;

import org.jspecify.annotations.NullMarked;
