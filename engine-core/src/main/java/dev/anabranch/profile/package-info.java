/** What a query has done so far, as immutable values. */
@NullMarked
package dev.anabranch.profile;

import org.jspecify.annotations.NullMarked;
