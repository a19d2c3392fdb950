package dev.anabranch.testing;

import dev.anabranch.operator.Distribution;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds an operator to what {@link OperatorDefinition#gives} says. It records the rows of each lane, finds the layouts
 * that the inputs really had, and asks the definition what it claims of its output for each of them.
 */
final class LayoutClaims {
    private final OperatorDefinition definition;
    private final List<Lanes> inputs = new ArrayList<>();
    private final Lanes output;
    private boolean hasEmittedLate;

    LayoutClaims(OperatorDefinition definition, int inputCount, OperatorContext context) {
        this.definition = definition;
        for (int i = 0; i < inputCount; i++) {
            inputs.add(new Lanes(context.inputSchema(i)));
        }
        output = new Lanes(context.outputSchema());
    }

    void received(int input, int lane, List<List<@Nullable Object>> rows) {
        inputs.get(input).add(lane, rows);
    }

    void emitted(int lane, List<List<@Nullable Object>> rows) {
        output.add(lane, rows);
    }

    /** Notes that rows were emitted after the batch that they came from had been given back. */
    void emittedLate() {
        hasEmittedLate = true;
    }

    /** A claim that the rows have disproved; null if there is none. */
    @Nullable
    String findFalse() {
        List<Layout> needed =
                IntStream.range(0, inputs.size()).mapToObj(this::needed).toList();
        String found = check(needed);
        for (int i = 0; i < inputs.size(); i++) {
            for (Layout layout : alsoTrueOf(i, needed.get(i))) {
                List<Layout> given = new ArrayList<>(needed);
                given.set(i, layout);
                found = found != null ? found : check(given);
            }
        }
        return found;
    }

    /** The layout that the planner has given an input because the operator needs it. */
    private Layout needed(int input) {
        Need need = definition.need(input);
        List<String> keys = need.distribution().columns();
        Distribution distribution = keys.isEmpty()
                ? need.distribution()
                : inputs.get(input).splitKey(keys) == null
                        ? new Distribution(Distribution.Kind.HASHED, keys)
                        : Distribution.ANY;
        return new Layout(distribution, need.order(), false);
    }

    /** The layouts beyond its need that an input had, whether by the mode's design or by chance. */
    private List<Layout> alsoTrueOf(int input, Layout needed) {
        Lanes rows = inputs.get(input);
        boolean isSpreadAnyhow = needed.distribution().equals(Distribution.ANY);
        List<Layout> layouts = new ArrayList<>();
        for (String column : rows.schema.names()) {
            List<SortKey> order = List.of(SortKey.asc(column));
            if (needed.order().isEmpty() && rows.disorder(order) == null) {
                layouts.add(needed.sortedBy(order));
            }
            if (isSpreadAnyhow && rows.splitKey(List.of(column)) == null) {
                layouts.add(needed.spread(new Distribution(Distribution.Kind.HASHED, List.of(column))));
            }
        }
        if (isSpreadAnyhow && inputs.size() == 1 && !definition.need(0).isBlocking()) {
            layouts.add(new Layout(Distribution.ANY, needed.order(), true));
        }
        return layouts;
    }

    private @Nullable String check(List<Layout> given) {
        Layout claim = definition.gives(given).renamed(name -> output.schema.contains(name) ? name : null);
        String disorder = output.disorder(claim.order());
        if (disorder != null) {
            return "claims the order " + SortKey.describe(claim.order()) + ", but " + disorder;
        }
        List<String> keys = claim.distribution().columns();
        String misplaced = keys.isEmpty() ? null : output.splitKey(keys);
        for (int i = 0; i < given.size(); i++) {
            boolean keepsHash = claim.distribution().kind() == Distribution.Kind.HASHED
                    && claim.distribution().equals(given.get(i).distribution())
                    && !definition.need(i).isBlocking();
            if (misplaced == null && keepsHash) {
                misplaced = output.splitKey(keys, inputs.get(i).lanesByKey(keys));
            }
        }
        if (misplaced != null) {
            return "claims to be " + claim.distribution() + ", but " + misplaced;
        }
        return claim.hasWholeSplits()
                        && hasEmittedLate
                        && given.size() == 1
                        && given.get(0).hasWholeSplits()
                ? "claims to keep source order, but emits rows after it has asked for the next batch"
                : null;
    }

    /** The rows that went through each lane, in order. */
    private static final class Lanes {
        final Schema schema;
        private final Map<Integer, List<List<@Nullable Object>>> rows = new TreeMap<>();

        Lanes(Schema schema) {
            this.schema = schema;
        }

        void add(int lane, List<List<@Nullable Object>> more) {
            rows.computeIfAbsent(lane, _ -> new ArrayList<>()).addAll(more);
        }

        /** Two rows that are not in this order; null if all are. */
        @Nullable
        String disorder(List<SortKey> keys) {
            for (List<List<@Nullable Object>> lane : rows.values()) {
                if (keys.isEmpty() || lane.size() < 2) {
                    continue;
                }
                Comparator<Integer> order =
                        keysOf(lane, SortKey.columnsOf(keys)).order(keys);
                for (int i = 1; i < lane.size(); i++) {
                    if (order.compare(i - 1, i) > 0) {
                        return "one lane gave " + Rows.format(lane.get(i - 1)) + " before " + Rows.format(lane.get(i));
                    }
                }
            }
            return null;
        }

        Map<List<@Nullable Object>, Integer> lanesByKey(List<String> columns) {
            Map<List<@Nullable Object>, Integer> lanes = new HashMap<>();
            for (Map.Entry<Integer, List<List<@Nullable Object>>> lane : rows.entrySet()) {
                for (List<@Nullable Object> key :
                        keysOf(lane.getValue(), columns).values()) {
                    lanes.put(RowDiff.comparable(key), lane.getKey());
                }
            }
            return lanes;
        }

        /** A key that was in two lanes; null if none was. */
        @Nullable
        String splitKey(List<String> columns) {
            return rows.size() < 2 ? null : splitKey(columns, lanesByKey(columns));
        }

        /** A key that was not in the lane where it belongs; null if none was. */
        @Nullable
        String splitKey(List<String> columns, Map<List<@Nullable Object>, Integer> homes) {
            for (Map.Entry<Integer, List<List<@Nullable Object>>> lane : rows.entrySet()) {
                for (List<@Nullable Object> key :
                        keysOf(lane.getValue(), columns).values()) {
                    Integer home = homes.getOrDefault(RowDiff.comparable(key), lane.getKey());
                    if (!home.equals(lane.getKey())) {
                        return "the key " + Rows.format(key) + " is in the lanes " + lane.getKey() + " and " + home;
                    }
                }
            }
            return null;
        }

        private Rows keysOf(List<List<@Nullable Object>> lane, List<String> columns) {
            return new Rows(schema, lane).select(columns.stream().distinct().toList());
        }
    }
}
