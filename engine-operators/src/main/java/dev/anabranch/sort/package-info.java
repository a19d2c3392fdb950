/** Sorts the rows of each lane; a merging exchange above makes one order of them. */
@NullMarked
package dev.anabranch.sort;

import org.jspecify.annotations.NullMarked;
