/**
 * Exchanges as they run.
 *
 * <pre>
 * producer lane                                                          consumer lane
 * Sender - Router - Outlet ==&gt; Channel (a queue of packets, and of ==&gt; Inbox - a receiver per order
 *                              receipts for those in its worktable)
 * </pre>
 *
 * <p>Every pair of lanes has a channel with room of its own, since under a merge a shared budget would let one channel
 * starve the one that is awaited.
 */
@NullMarked
package dev.anabranch.channel;

import org.jspecify.annotations.NullMarked;
