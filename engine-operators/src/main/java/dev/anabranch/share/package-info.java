/**
 * Sub-plans that a plan uses more than once. Such a one runs to its end first, into memory or onto disk, and each use
 * then scans those rows. Its users never wait for one another, so sharing cannot take part in a deadlock.
 */
@NullMarked
package dev.anabranch.share;

import org.jspecify.annotations.NullMarked;
