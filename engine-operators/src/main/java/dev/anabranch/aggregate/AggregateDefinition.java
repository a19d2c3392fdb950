package dev.anabranch.aggregate;

import dev.anabranch.expression.Expression;
import dev.anabranch.function.Aggregate;
import dev.anabranch.operator.Distribution;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.term.Term;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows by some columns, or all into one row if there are none, and computes aggregates for each group.
 * {@link AggregateSteps} rewrites those that are DISTINCT.
 *
 * @param standingGroups the keys of the groups that exist even without rows; if there are no keys, always the one group
 */
public record AggregateDefinition(List<String> keys, List<Aggregate> aggregates, List<List<Object>> standingGroups)
        implements OperatorDefinition {
    public AggregateDefinition {
        standingGroups = keys.isEmpty() ? List.of(List.of()) : List.copyOf(standingGroups);
    }

    AggregateDefinition(List<String> keys, List<Aggregate> aggregates) {
        this(keys, aggregates, List.of());
    }

    GroupStates states(Schema input) {
        return new GroupStates(input, keys, aggregates, !standingGroups.isEmpty());
    }

    @Override
    public String name() {
        return "aggregate";
    }

    @Override
    public String details() {
        String functions = aggregates.stream().map(Aggregate::toString).collect(Collectors.joining(", "));
        return keys.isEmpty()
                ? functions
                : "by " + String.join(", ", keys) + (aggregates.isEmpty() ? "" : ": ") + functions;
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        List<Term> results = states(inputs.get(0)).results();
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < results.size(); i++) {
            String name = i < keys.size()
                    ? keys.get(i)
                    : aggregates.get(i - keys.size()).name();
            columns.add(new Column(name, results.get(i).type(), results.get(i).isNullable()));
        }
        return Schema.of(columns);
    }

    @Override
    public Need need(int input) {
        return Need.anyLane().whole();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return keys.isEmpty()
                ? Layout.ONE_LANE
                : new Layout(new Distribution(Distribution.Kind.GROUPED, keys), List.of(), false);
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new AggregateDefinition(
                keys,
                aggregates.stream().filter(each -> wanted.contains(each.name())).toList(),
                standingGroups);
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        Set<String> read = new HashSet<>(keys);
        for (Aggregate aggregate : aggregates) {
            Expression argument = aggregate.argument();
            read.addAll(argument == null ? Set.of() : argument.columns());
        }
        return read;
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        GroupStates states = states(context.inputSchema(0));
        Backlog backlog = new Backlog(context);
        AtomicReference<@Nullable Reducer> whole = new AtomicReference<>();
        return new OperatorFactory() {
            @Override
            public Operator openSink(int input, LaneContext lane) {
                return new AggregateSink(context, lane, states, backlog, whole::set, standingGroups);
            }

            @Override
            public int usefulLanes() {
                return Math.min(backlog.bundleCount(), backlog.sizes.affordableLanes());
            }

            @Override
            public Operator open(LaneContext lane) {
                int lanes = Math.min(lane.laneCount(), backlog.sizes.affordableLanes());
                return lane.lane() < lanes
                        ? new AggregateOutput(context, lanes, states, backlog, whole.getAndSet(null))
                        : () -> Step.DONE;
            }

            @Override
            public long spillableBytes() {
                return backlog.shelf.spillableBytes();
            }

            @Override
            public void spill() {
                backlog.shelf.spill();
            }

            @Override
            public void close() {
                backlog.shelf.close();
            }
        };
    }
}
