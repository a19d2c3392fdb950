/** Seeded values and physical forms, from which the test kit and the engine's own tests make their inputs. */
@NullMarked
package dev.anabranch.sample;

import org.jspecify.annotations.NullMarked;
