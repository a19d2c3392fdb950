/**
 * Logical types and schemas, and the one meaning of order, equality and hash that every operator, exchange and spill
 * shares.
 */
@NullMarked
package dev.anabranch.type;

import org.jspecify.annotations.NullMarked;
