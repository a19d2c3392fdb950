package dev.anabranch.execution;

import java.util.function.LongSupplier;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.schedule.Scheduler;
import dev.anabranch.spill.SpillSpace;
import dev.anabranch.schedule.Threads;
import dev.anabranch.schedule.Workers;
/** What the queries of one engine share. */
public record EngineResources(
        Scheduler scheduler,
        Workers workers,
        Threads threads,
        Admission admission,
        boolean startsSmallQueriesInline,
        MemoryAccount memory,
        SpillSpace spill,
        LongSupplier clock,
        MemoryArbiter arbiter) {}
