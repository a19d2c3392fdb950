package dev.anabranch.planner;

import dev.anabranch.aggregate.AggregateDefinition;
import dev.anabranch.function.Aggregate;
import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFrame;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.join.HashJoinDefinition;
import dev.anabranch.join.JoinKind;
import dev.anabranch.join.JoinSpec;
import dev.anabranch.join.NestedLoopJoinDefinition;
import dev.anabranch.share.ShareDefinition;
import dev.anabranch.stream.ProjectDefinition;
import dev.anabranch.type.Schema;
import dev.anabranch.window.WindowDefinition;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes a window whose functions all aggregate whole partitions without sorting: the rows are stored once, grouped,
 * and joined to their groups.
 */
final class WholePartitions {
    private WholePartitions() {}

    static boolean suit(WindowDefinition definition) {
        return definition.functions().stream()
                .allMatch(function ->
                        aggregateKind(function) != null && coversPartition(function.frame(), definition.window()));
    }

    private static Aggregate.@Nullable Kind aggregateKind(WindowFunction function) {
        return switch (function.kind()) {
            case COUNT -> Aggregate.Kind.COUNT;
            case SUM -> Aggregate.Kind.SUM;
            case AVG -> Aggregate.Kind.AVG;
            case MIN -> Aggregate.Kind.MIN;
            case MAX -> Aggregate.Kind.MAX;
            default -> null;
        };
    }

    private static boolean coversPartition(WindowFrame frame, Window window) {
        boolean allArePeers =
                frame.unit() == WindowFrame.Unit.RANGE && window.order().isEmpty();
        return Stream.of(frame.start(), frame.end())
                .allMatch(bound -> bound.distance() == null || (allArePeers && !bound.isOffset()));
    }

    /** A window that suits, over its input as a shared sub-plan, with the columns {@code output}. */
    static PlanNode join(WindowDefinition definition, ShareDefinition input, Schema output) {
        List<String> keys = definition.window().partition().stream().distinct().toList();
        List<Aggregate> aggregates = definition.functions().stream()
                .map(function -> new Aggregate(
                        Objects.requireNonNull(aggregateKind(function)),
                        function.arguments().isEmpty()
                                ? null
                                : function.arguments().getFirst(),
                        function.name(),
                        false,
                        null))
                .toList();
        AggregateDefinition grouping = new AggregateDefinition(keys, aggregates, List.of());
        Set<String> read = grouping.columnsRead(0, input.columns(), Set.copyOf(output.names()));
        PlanNode groups = PlanNode.Apply.of(grouping, List.of(PlanNode.Apply.of(input.prunedTo(read), List.of())));
        JoinSpec spec = new JoinSpec(
                JoinKind.INNER,
                keys.stream().map(key -> new JoinSpec.Key(key, key, true)).toList(),
                null,
                null,
                null,
                null);
        PlanNode joined = PlanNode.Apply.of(
                keys.isEmpty() ? new NestedLoopJoinDefinition(spec) : new HashJoinDefinition(spec),
                List.of(PlanNode.Apply.of(input, List.of()), groups));
        // A window's functions are nullable even where a group's are not.
        return new PlanNode.Apply(ProjectDefinition.of(output.names()), List.of(joined), output, false);
    }
}
