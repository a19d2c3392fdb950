package dev.anabranch.testing;

import dev.anabranch.Plan;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.MappingDefinition;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One input of a check as a source, in the order, splits and form of one run. */
final class Feed implements TableSource {
    private final Rows rows;
    private final List<SortKey> order;
    private final boolean isLate;
    private final Run run;

    private Feed(Rows given, boolean isLate, Run run) {
        this.isLate = isLate;
        this.run = run;
        String sortColumn = run.mode.sortColumn;
        order = sortColumn != null && given.schema().contains(sortColumn)
                ? List.of(SortKey.asc(sortColumn))
                : List.of();
        List<List<@Nullable Object>> values = new ArrayList<>(given.values());
        if (run.mode.sequence == Mode.Sequence.REVERSED) {
            Collections.reverse(values);
        } else if (run.mode.sequence == Mode.Sequence.SHUFFLED) {
            Collections.shuffle(values, run.random);
        }
        rows = order.isEmpty() ? given.with(values) : given.with(values).sortedBy(order);
    }

    static Plan scan(Rows rows, int input, Run run) {
        Plan scan = Plan.scan(new Feed(rows, input == run.mode.lateInput, run));
        String groupColumn = run.mode.groupColumn;
        return groupColumn != null && rows.schema().contains(groupColumn) ? scan.apply(new Regroup(groupColumn)) : scan;
    }

    @Override
    public String name() {
        return "input";
    }

    @Override
    public Schema schema() {
        return rows.schema();
    }

    @Override
    public List<SortKey> order() {
        return order;
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        List<Split> splits = new ArrayList<>();
        int size = Math.min(run.mode.splitRows, rows.size());
        for (int from = 0; from < rows.size(); from += size) {
            List<List<@Nullable Object>> part = rows.values().subList(from, Math.min(rows.size(), from + size));
            splits.add(() -> read(request.readBatch(run.forms.batch(rows.schema(), part))));
        }
        return splits;
    }

    private SplitReader read(SplitReader reader) {
        return new SplitReader() {
            @Override
            public @Nullable CompletionStage<?> pending() {
                return isLate ? run.whenNothingElseCanRun() : null;
            }

            @Override
            public @Nullable Batch next() {
                return reader.next();
            }
        };
    }

    /** Has the planner hash rows by a column. Unlike an exchange of the host's, it may be followed by another. */
    private record Regroup(String column) implements MappingDefinition {
        @Override
        public Schema outputSchema(Schema input) {
            return input;
        }

        @Override
        public Need need(int input) {
            return Need.together(List.of(column));
        }

        @Override
        public Layout gives(List<Layout> inputs) {
            return inputs.get(0);
        }

        @Override
        public UnaryOperator<Batch> newMapper(OperatorContext context) {
            return UnaryOperator.identity();
        }
    }
}
