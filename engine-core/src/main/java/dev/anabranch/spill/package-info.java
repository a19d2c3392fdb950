/**
 * Spill files, shared by worktables and operators. An engine has a few, unlinked once open and handed out in extents,
 * so that nothing survives a crash and handles stay few.
 */
@NullMarked
package dev.anabranch.spill;

import org.jspecify.annotations.NullMarked;
