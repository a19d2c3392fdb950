/** Exchanges alone: their throughput, the cost of spilling, and how they treat slow consumers and rare rows. */
@NullMarked
package dev.anabranch.bench.exchange;

import org.jspecify.annotations.NullMarked;
