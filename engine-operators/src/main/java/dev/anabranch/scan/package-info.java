/** Reads a host's table: lanes claim its splits as they go. */
@NullMarked
package dev.anabranch.scan;

import org.jspecify.annotations.NullMarked;
