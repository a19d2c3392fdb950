/**
 * Sorts, by dividing rather than merging. Rows lie packed in piles, whose pages can go to disk at any time. A pile is
 * divided by sampled splitters until its parts fit the cache, and each part is then sorted by radix. Start at {@link
 * dev.anabranch.sort.SortedRanges}.
 */
@NullMarked
package dev.anabranch.sort;

import org.jspecify.annotations.NullMarked;
