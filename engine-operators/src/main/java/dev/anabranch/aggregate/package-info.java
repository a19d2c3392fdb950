/**
 * Aggregation, by hash unless the groups already lie one after another.
 *
 * <pre>
 * input lanes: Reducer (a small GroupTable) --when full, by hash--&gt; 64 partitions, which may spill
 * output lanes: claim a Bundle of partitions --&gt; Reducer --&gt; results, or 64 finer partitions if it is too large
 * </pre>
 *
 * <p>Every table stays small enough for the cache, a hot group costs each lane one row, and no exchange is needed.
 */
@NullMarked
package dev.anabranch.aggregate;

import org.jspecify.annotations.NullMarked;
