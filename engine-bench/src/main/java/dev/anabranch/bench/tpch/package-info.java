/** The TPC-H tables, from the {@code io.trino.tpch} generator, and its queries as plans. */
@NullMarked
package dev.anabranch.bench.tpch;

import org.jspecify.annotations.NullMarked;
