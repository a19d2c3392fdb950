/** What runs SQL text through the JDBC driver: TPC-H, SQLite's logic tests, and generated queries against DuckDB. */
@NullMarked
package dev.anabranch.bench.sql;

import org.jspecify.annotations.NullMarked;
