/** Random plans over random data, each written once as a plan and once as SQL, with DuckDB as the judge. */
@NullMarked
package dev.anabranch.bench.differential;

import org.jspecify.annotations.NullMarked;
