/**
 * Aggregation, by hash unless the groups already lie one after another.
 *
 * <pre>
 * input lanes:  Reducer (a small GroupTable) --its groups, and rows that miss it--&gt; 4 to 256 Partitions, which may spill
 * output lanes: claim a bundle of the Backlog --&gt; Reducer --&gt; results, and finer partitions for what did not fit
 * </pre>
 *
 * <p>Tables are kept small for the cache, a hot group costs each lane one row, and no exchange is needed.
 */
@NullMarked
package dev.anabranch.aggregate;

import org.jspecify.annotations.NullMarked;
