/**
 * What the differential check, the simulator and the soak test draw from a seed: tables, queries of every operator
 * written both as a plan and as SQL, settings, shortages of memory, and faults in sources and spill files.
 */
@NullMarked
package dev.anabranch.bench.random;

import org.jspecify.annotations.NullMarked;
