/**
 * Window functions. All rows are sorted by partition and order and known from then on by their position, so any lane
 * can compute any stretch of them, however large its partition is.
 */
@NullMarked
package dev.anabranch.window;

import org.jspecify.annotations.NullMarked;
