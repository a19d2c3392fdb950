/**
 * The driver's working parts. Calcite's own connection and statements do the work of JDBC, behind proxies, since their
 * classes cannot be extended; preparation and result sets are replaced.
 */
@NullMarked
package dev.anabranch.calcite.jdbc;

import org.jspecify.annotations.NullMarked;
