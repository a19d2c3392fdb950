/**
 * Runs a planned query.
 *
 * <pre>
 * QueryRun       one outcome, and the release of everything
 *   Stage        pipelines joined by exchanges; starts when the blocking inputs below it have finished
 *     LaneDriver steps the operators of one lane of one pipeline
 *   ResultReader the consumer of the last gather, on the host's thread
 * </pre>
 */
@NullMarked
package dev.anabranch.execution;

import org.jspecify.annotations.NullMarked;
