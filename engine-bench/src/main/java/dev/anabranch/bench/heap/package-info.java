/** The command {@code heap}: queries over a source ten times the size of the heap, with the live heap measured. */
@NullMarked
package dev.anabranch.bench.heap;

import org.jspecify.annotations.NullMarked;
