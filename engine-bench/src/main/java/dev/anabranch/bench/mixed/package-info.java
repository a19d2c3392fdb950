/** Short queries beside long ones, and how quickly a cancel frees the workers. */
@NullMarked
package dev.anabranch.bench.mixed;

import org.jspecify.annotations.NullMarked;
