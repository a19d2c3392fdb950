/** Live views of an engine and its events, for a host to expose as system tables and metrics. */
@NullMarked
package dev.anabranch.monitor;

import org.jspecify.annotations.NullMarked;
