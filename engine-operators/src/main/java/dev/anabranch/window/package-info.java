/**
 * Window functions. All rows are sorted by partition and order, packed in blocks that can go to disk, and known from
 * then on by their position. So any lane can compute any block of them, however large its partition is.
 */
@NullMarked
package dev.anabranch.window;

import org.jspecify.annotations.NullMarked;
