package dev.anabranch.testing;

import org.jspecify.annotations.Nullable;

/**
 * What went wrong in a run.
 *
 * @param what a sentence without its subject, perhaps with more lines
 */
record Fault(String who, String what, @Nullable Throwable cause) {}
