/** Mends what Calcite's front end and its own engine would get wrong, on whichever engine a statement then runs. */
@NullMarked
package dev.anabranch.calcite.corrections;

import org.jspecify.annotations.NullMarked;
