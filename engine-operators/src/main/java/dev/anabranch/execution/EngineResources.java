package dev.anabranch.execution;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.schedule.Scheduler;
import dev.anabranch.spill.SpillSpace;
import java.util.function.LongSupplier;

/** What the queries of one engine share. */
public record EngineResources(
        Scheduler scheduler, MemoryAccount memory, SpillSpace spill, LongSupplier clock, SpillRequests spillRequests) {}
