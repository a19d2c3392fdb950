package dev.anabranch.monitor;

/**
 * An exchange has used worktables to break deadlocks.
 *
 * @param pages all that it wrote to them
 */
public record ExchangeSpill(long queryId, String label, int nodeId, long pages, long deadlocks) {}
