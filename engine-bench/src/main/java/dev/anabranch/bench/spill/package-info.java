/** The command {@code compare spill}: work that is larger than the memory budget, beside DuckDB. */
@NullMarked
package dev.anabranch.bench.spill;

import org.jspecify.annotations.NullMarked;
