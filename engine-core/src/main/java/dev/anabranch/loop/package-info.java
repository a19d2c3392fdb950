/**
 * Evaluates terms over batches with generated loops.
 *
 * <pre>
 * Projection, RowFilter, GroupUpdate   what operators call; each starts fine-grained and is fused when hot
 *   Program                            cuts terms into steps, of one operation or of many
 *     LoopSite                         picks the loop for the forms that arrive, and widens it on overflow
 *       LoopCache, LoopWriter          one hidden class per shape
 * </pre>
 *
 * <p>Everything here is for one thread, apart from the cache.
 */
@NullMarked
package dev.anabranch.loop;

import org.jspecify.annotations.NullMarked;
