/** The workloads of the other commands, from the same definitions, under JMH. */
@NullMarked
package dev.anabranch.bench.jmh;

import org.jspecify.annotations.NullMarked;
