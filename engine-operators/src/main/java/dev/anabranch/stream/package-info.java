/** The operators that keep no rows: filter, project, limit and row numbering. */
@NullMarked
package dev.anabranch.stream;

import org.jspecify.annotations.NullMarked;
