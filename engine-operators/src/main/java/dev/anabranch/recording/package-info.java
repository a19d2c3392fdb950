/**
 * The figures that running queries keep, from which profiles, live views and events are made. A step costs two plain
 * writes, and a slice or a wake-up a lock that only observers contend for. Everything else is paid by whoever looks.
 */
@NullMarked
package dev.anabranch.recording;

import org.jspecify.annotations.NullMarked;
