/** Turns Java records into rows, and rows into records or text. */
@NullMarked
package dev.anabranch.convert;

import org.jspecify.annotations.NullMarked;
