/** The memory budget: a tree of accounts from engine to query to plan node, and the pool of arrays behind it. */
@NullMarked
package dev.anabranch.memory;

import org.jspecify.annotations.NullMarked;
