package dev.anabranch.execution;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.recording.EngineMonitor;
import dev.anabranch.schedule.Scheduler;
import dev.anabranch.schedule.Threads;
import dev.anabranch.schedule.Workers;
import dev.anabranch.spill.SpillSpace;
import java.util.function.LongSupplier;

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
        MemoryArbiter arbiter,
        EngineMonitor monitor) {}
