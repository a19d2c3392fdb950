/** The one exception that the engine raises, with categories that a host can map to its own codes. */
@NullMarked
package dev.anabranch.error;

import org.jspecify.annotations.NullMarked;
