/**
 * Runs lanes on a fixed set of workers, in short slices, and finds deadlocks among their waits. A worker never blocks
 * on a lane, so any plan finishes on one worker, or on none with the reader's thread doing the work.
 */
@NullMarked
package dev.anabranch.schedule;

import org.jspecify.annotations.NullMarked;
