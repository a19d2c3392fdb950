/**
 * The soak test: random queries from many threads at once, on engines that live throughout, while budgets change and
 * things go wrong. Each answer is checked against a serial run, and at the end nothing may be left behind.
 */
@NullMarked
package dev.anabranch.bench.soak;

import org.jspecify.annotations.NullMarked;
