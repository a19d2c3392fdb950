/** Hashing and comparing the key columns of whole batches, by the meanings that the type package defines. */
@NullMarked
package dev.anabranch.key;

import org.jspecify.annotations.NullMarked;
