/** SQL through Apache Calcite: the JDBC driver, and the bridges between Calcite's plans and tables and ours. */
@NullMarked
package dev.anabranch.calcite;

import org.jspecify.annotations.NullMarked;
