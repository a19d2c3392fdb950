/**
 * Shares one statement between the engine and Calcite's own. {@link dev.anabranch.calcite.hybrid.Placement} cuts its
 * tree into fragments, each of which is one plan for the engine and one node to Calcite; what lies below a fragment
 * feeds it as a source.
 */
@NullMarked
package dev.anabranch.calcite.hybrid;

import org.jspecify.annotations.NullMarked;
