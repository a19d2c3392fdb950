/**
 * The test kit: {@link dev.anabranch.testing.OperatorCheck}, {@link dev.anabranch.testing.SourceCheck} and {@link
 * dev.anabranch.testing.AggregateCheck}. Each runs a host's code many times in the real engine, on the calling thread and
 * one step at a time, and throws an {@link java.lang.AssertionError} at the first fault. It needs no test framework.
 */
@NullMarked
package dev.anabranch.testing;

import org.jspecify.annotations.NullMarked;
