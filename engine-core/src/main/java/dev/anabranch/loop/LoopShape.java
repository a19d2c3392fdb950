package dev.anabranch.loop;

import java.util.List;

/**
 * Everything that decides a loop's code.
 *
 * @param wide whether results that might not fit a {@code long} are computed in 128 bits
 */
record LoopShape(Kernel kernel, List<InputShape> inputs, boolean wide) {}
