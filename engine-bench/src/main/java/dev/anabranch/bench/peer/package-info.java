/** DuckDB as the peer: the same rows, the same number of threads, and every answer compared. */
@NullMarked
package dev.anabranch.bench.peer;

import org.jspecify.annotations.NullMarked;
