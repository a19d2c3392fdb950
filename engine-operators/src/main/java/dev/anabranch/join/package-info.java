/**
 * Joins. Every lane of every join is a {@link dev.anabranch.join.Join}. Its {@link dev.anabranch.join.JoinMethod} (hash,
 * merge, nested loops or lookups) only lists the pairs of rows that may match; the join tests them, and gives what its
 * {@link dev.anabranch.join.JoinKind} asks for.
 *
 * <p>A table's rows of one key lie in chains. Where left keys repeat too, it gains {@link dev.anabranch.join.Runs}.
 *
 * <p>A join that stores its right input spills like this:
 *
 * <pre>
 * TableBuild --&gt; BuildSide's JoinTable --&gt; TableJoin probes it
 *     |               | evicted                | the rest of the left
 *     v               v                        v
 *    right partitions, in an Eviction       DeferredJoin --&gt; left partitions
 *                     `------&gt; Parts &lt;-----------------------------'
 *                                `--&gt; SpilledJoin: partitions again, or a ChunkedJoin
 * </pre>
 */
@NullMarked
package dev.anabranch.join;

import org.jspecify.annotations.NullMarked;
