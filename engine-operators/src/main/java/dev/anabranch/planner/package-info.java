/**
 * Turns a serial plan into a parallel one: it passes filters to sources, drops unused columns, and places the sorts
 * and exchanges that give every operator the distribution and order that it needs. A promised order stays in the
 * numbers of splits, on all lanes, until something needs it in one.
 */
@NullMarked
package dev.anabranch.planner;

import org.jspecify.annotations.NullMarked;
