package dev.anabranch.monitor;

import dev.anabranch.profile.QuerySummary;

/**
 * How a prepared plan last ran.
 *
 * @param explanation its {@code explain()}, which holds names and literals
 * @param runs how many of its runs have ended
 * @param last the last of those, with its lanes, spills and time
 */
public record PlanSummary(long id, String explanation, long runs, QuerySummary last) {}
