/** Sorts: of all rows on all lanes, by ranges; of each lane apart, by runs; and of the first few rows, as a top-N. */
@NullMarked
package dev.anabranch.sort;

import org.jspecify.annotations.NullMarked;
