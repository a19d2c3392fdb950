/** The paged store in which operators keep rows: pooled pages of at most 64 KiB, charged to the memory budget. */
@NullMarked
package dev.anabranch.store;

import org.jspecify.annotations.NullMarked;
