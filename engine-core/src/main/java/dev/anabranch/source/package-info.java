/** The contract through which a host gives the engine its data, starting at {@link dev.anabranch.source.TableSource}. */
@NullMarked
package dev.anabranch.source;

import org.jspecify.annotations.NullMarked;
