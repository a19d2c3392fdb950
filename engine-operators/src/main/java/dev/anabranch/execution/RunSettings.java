package dev.anabranch.execution;

import dev.anabranch.operator.OperatorInterceptor;
import dev.anabranch.type.ParameterValues;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one query runs with.
 *
 * @param lanes the most lanes of a pipeline whose number the plan leaves open
 * @param forceParallel whether every pipeline that can gets that many, however small its input
 * @param breaksDeadlocks false only to show that tests notice a hang
 */
public record RunSettings(
        int lanes,
        boolean forceParallel,
        int batchRows,
        long fuseAfterRows,
        long memoryLimit,
        @Nullable Duration deadline,
        double weight,
        @Nullable Consumer<Runnable> sliceHook,
        int pageBytes,
        int channelDepth,
        long overflowAllowance,
        boolean breaksDeadlocks,
        boolean isAdmitted,
        @Nullable OperatorInterceptor interceptor,
        String label,
        boolean hasTimeline,
        ParameterValues parameters) {}
