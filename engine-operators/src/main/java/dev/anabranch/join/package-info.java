/** Inner equi-joins, by hash and by merge. A NULL key matches nothing. */
@NullMarked
package dev.anabranch.join;

import org.jspecify.annotations.NullMarked;
