/** Each operator, type and function, and each way in and out, on few rows and on many, beside DuckDB. */
@NullMarked
package dev.anabranch.bench.features;

import org.jspecify.annotations.NullMarked;
