/** A table in memory, which uses nothing but the public source contract. */
@NullMarked
package dev.anabranch.table;

import org.jspecify.annotations.NullMarked;
