package dev.anabranch.scan;

import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Parameter;
import dev.anabranch.operator.Distribution;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.source.Blocking;
import dev.anabranch.source.BlockingCalls;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A scan of some columns of a table.
 *
 * @param filters the conditions that are passed to the source
 * @param checksOrder whether the plan relies on the source's declared order
 */
public record ScanDefinition(
        TableSource source, Schema table, Schema columns, List<Expression> filters, boolean checksOrder)
        implements OperatorDefinition {

    /** A lane is worth starting for about this many rows. */
    private static final long ROWS_PER_LANE = 32_768;

    /** A row with text is about this many times the work of one without. */
    private static final int COST_OF_TEXT = 4;

    public static ScanDefinition of(TableSource source) {
        Schema schema = source.schema();
        schema.indexesOf(SortKey.columnsOf(source.order()));
        return new ScanDefinition(source, schema, schema, List.of(), false);
    }

    /** How many lanes are worth starting to read this many rows. */
    public static int lanesFor(long rowCount, Schema columns) {
        boolean hasText = columns.types().stream().anyMatch(Type::isBytes);
        return (int) Math.min(Integer.MAX_VALUE, rowCount / (hasText ? ROWS_PER_LANE / COST_OF_TEXT : ROWS_PER_LANE));
    }

    /** A condition with parameters is offered to the source only once they have values, so the engine tests it too. */
    public TableSource.FilterSupport supports(Expression condition) {
        return condition.hasParameters() ? TableSource.FilterSupport.PARTIAL : source.supports(condition);
    }

    private List<Expression> filtersFor(Schema query) {
        List<Expression> given = new ArrayList<>();
        for (Expression filter : filters) {
            Expression filled = filter.hasParameters()
                    ? filter.replaceLeaves(leaf -> leaf instanceof Parameter parameter
                            ? parameter.valueIn(query).orElseThrow()
                            : leaf)
                    : filter;
            if (!filter.hasParameters() || source.supports(filled) != TableSource.FilterSupport.NONE) {
                given.add(filled);
            }
        }
        return List.copyOf(given);
    }

    public ScanDefinition withFilters(List<Expression> more) {
        return new ScanDefinition(
                source,
                table,
                columns,
                Stream.concat(filters.stream(), more.stream()).toList(),
                checksOrder);
    }

    public ScanDefinition checkingOrder() {
        return new ScanDefinition(source, table, columns, filters, true);
    }

    @Override
    public String name() {
        return "scan";
    }

    @Override
    public String details() {
        return source.name() + " (" + String.join(", ", columns.names()) + ")"
                + (filters.isEmpty()
                        ? ""
                        : ", given " + filters.size() + (filters.size() == 1 ? " condition" : " conditions"));
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return columns;
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new ScanDefinition(source, table, columns.retain(wanted), filters, checksOrder);
    }

    /** Lanes claim splits in rising order, so each lane's rows are in the table's order. */
    @Override
    public Layout gives(List<Layout> inputs) {
        return new Layout(Distribution.ANY, source.order(), true).renamed(name -> columns.contains(name) ? name : null);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        List<Split> splits = List.copyOf(source.splits(
                new ScanRequest(table, columns, filtersFor(context.outputSchema()), context.batchRows())));
        Blocking blocking = source.blocking();
        AtomicInteger claimed = new AtomicInteger();
        List<SortKey> order = checksOrder ? gives(List.of()).order() : List.of();
        NavigableMap<Long, Batch> splitEdges = new TreeMap<>();
        return new OperatorFactory() {
            @Override
            public Operator open(LaneContext lane) {
                OrderCheck check = order.isEmpty() ? null : new OrderCheck(source.name(), columns, order, splitEdges);
                Function<Split, SplitReader> opener = blocking == Blocking.NEVER
                        ? Split::open
                        : split -> new BlockingReader(split, new BlockingCalls(lane.blockingExecutor(), blocking));
                return new Scan(source.name(), columns, splits, opener, claimed, check, context.batchRows());
            }

            @Override
            public int usefulLanes() {
                return Math.min(splits.size(), lanesFor(source.rowCount().orElse(Long.MAX_VALUE), columns));
            }
        };
    }
}
