package dev.anabranch.calcite.planning;

import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** What a {@link Node} does. Columns are named by their numbers in {@link Columns}, in expressions too. */
sealed interface Op {
    /** The columns that it gives. */
    List<Integer> columns(List<Node> inputs);

    /** The columns that it reads. */
    ImmutableBitSet reads();

    /** The same with other numbers for the columns that it reads and makes. */
    Op renamed(IntUnaryOperator names);

    /** Whether the same input always gives the same rows, whatever its order. */
    boolean isRepeatable();

    private static List<Integer> renamed(List<Integer> columns, IntUnaryOperator names) {
        return columns.stream().map(names::applyAsInt).toList();
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    /** A table, literal rows, or an operator that planning does not look into. */
    record Source(RelNode rel, List<Integer> fields) implements Op {
        @Override
        public List<Integer> columns(List<Node> inputs) {
            return fields;
        }

        @Override
        public ImmutableBitSet reads() {
            return ImmutableBitSet.of();
        }

        @Override
        public Op renamed(IntUnaryOperator names) {
            return new Source(rel, Op.renamed(fields, names));
        }

        @Override
        public boolean isRepeatable() {
            return rel instanceof TableScan || rel instanceof Values;
        }
    }

    /** Conditions are tested in order, so each guards those after it. */
    record Filter(List<RexNode> conditions) implements Op {
        @Override
        public List<Integer> columns(List<Node> inputs) {
            return inputs.get(0).columns();
        }

        @Override
        public ImmutableBitSet reads() {
            return Rexes.columnsOf(conditions);
        }

        @Override
        public Op renamed(IntUnaryOperator names) {
            return new Filter(Rexes.renamed(conditions, names));
        }

        @Override
        public boolean isRepeatable() {
            return conditions.stream().allMatch(RexUtil::isDeterministic);
        }
    }

    /** Adds columns to its input's. The values may call window functions. */
    record Compute(List<Integer> results, List<RexNode> values) implements Op {
        Map<Integer, RexNode> definitions() {
            Map<Integer, RexNode> definitions = new LinkedHashMap<>();
            for (int i = 0; i < results.size(); i++) {
                definitions.put(results.get(i), values.get(i));
            }
            return definitions;
        }

        boolean hasWindow() {
            return RexOver.containsOver(values, null);
        }

        @Override
        public List<Integer> columns(List<Node> inputs) {
            return concat(inputs.get(0).columns(), results);
        }

        @Override
        public ImmutableBitSet reads() {
            return Rexes.columnsOf(values);
        }

        @Override
        public Op renamed(IntUnaryOperator names) {
            return new Compute(Op.renamed(results, names), Rexes.renamed(values, names));
        }

        @Override
        public boolean isRepeatable() {
            return !hasWindow() && values.stream().allMatch(RexUtil::isDeterministic);
        }
    }

    /**
     * Never of a kind that mirrors another: sides are chosen last.
     *
     * @param sought the equalities of {@code IN}, the left's value first, for the kinds to which NULL means "perhaps"
     * @param mark the column that a mark or exists join adds; otherwise empty
     */
    record Join(Kind kind, List<RexNode> conditions, List<RexNode> sought, List<Integer> mark) implements Op {
        Join with(Kind newKind, Collection<RexNode> newConditions) {
            return new Join(newKind, List.copyOf(newConditions), sought, mark);
        }

        Join substituted(Map<Integer, RexNode> values) {
            return new Join(kind, Rexes.substituted(conditions, values), Rexes.substituted(sought, values), mark);
        }

        List<RexNode> expressions() {
            return concat(sought, conditions);
        }

        @Override
        public List<Integer> columns(List<Node> inputs) {
            return concat(
                    inputs.get(0).columns(), kind.givesRight() ? inputs.get(1).columns() : mark);
        }

        @Override
        public ImmutableBitSet reads() {
            return Rexes.columnsOf(expressions());
        }

        @Override
        public Op renamed(IntUnaryOperator names) {
            return new Join(
                    kind, Rexes.renamed(conditions, names), Rexes.renamed(sought, names), Op.renamed(mark, names));
        }

        @Override
        public boolean isRepeatable() {
            return conditions.stream().allMatch(RexUtil::isDeterministic);
        }
    }

    /** An aggregate. Keys keep their numbers, although a grouping set that leaves one out makes it NULL. */
    record Group(List<Integer> keys, List<List<Integer>> sets, List<Integer> results, List<AggregateCall> calls)
            implements Op {
        private static final Set<SqlKind> BLIND_TO_ORDER =
                Set.of(SqlKind.COUNT, SqlKind.MIN, SqlKind.MAX, SqlKind.GROUPING);
        private static final Set<SqlKind> ADDING = Set.of(SqlKind.SUM, SqlKind.SUM0, SqlKind.AVG);

        static Group by(List<Integer> keys, List<Integer> results, List<AggregateCall> calls) {
            return new Group(keys, List.of(keys), results, calls);
        }

        /** Whether it gives one row per value of its keys, and none for no input. */
        boolean isPlain() {
            return sets.size() == 1 && !keys.isEmpty() && sets.get(0).size() == keys.size();
        }

        /** Whether it gives exactly one row. */
        boolean isTotal() {
            return sets.size() == 1 && keys.isEmpty();
        }

        static ImmutableBitSet reads(AggregateCall call) {
            return ImmutableBitSet.of(call.getArgList())
                    .union(ImmutableBitSet.of(call.collation.getKeys()))
                    .union(call.hasFilter() ? ImmutableBitSet.of(call.filterArg) : ImmutableBitSet.of());
        }

        static AggregateCall renamed(AggregateCall call, IntUnaryOperator names) {
            return call.withArgList(Op.renamed(call.getArgList(), names))
                    .withFilter(call.hasFilter() ? names.applyAsInt(call.filterArg) : -1)
                    .withCollation(RelCollations.of(Sort.renamed(call.collation.getFieldCollations(), names)));
        }

        @Override
        public List<Integer> columns(List<Node> inputs) {
            return concat(keys, results);
        }

        @Override
        public ImmutableBitSet reads() {
            return calls.stream().map(Group::reads).reduce(ImmutableBitSet.of(keys), ImmutableBitSet::union);
        }

        @Override
        public Op renamed(IntUnaryOperator names) {
            return new Group(
                    Op.renamed(keys, names),
                    sets.stream().map(set -> Op.renamed(set, names)).toList(),
                    Op.renamed(results, names),
                    calls.stream().map(call -> renamed(call, names)).toList());
        }

        @Override
        public boolean isRepeatable() {
            return calls.stream()
                    .allMatch(call -> BLIND_TO_ORDER.contains(call.getAggregation().kind)
                            || (ADDING.contains(call.getAggregation().kind) && SqlTypeUtil.isExactNumeric(call.type)));
        }
    }

    /** An order, a limit, or both. */
    record Sort(
            List<RelFieldCollation> keys,
            @Nullable RexNode offset,
            @Nullable RexNode fetch) implements Op {
        boolean hasLimit() {
            return offset != null || fetch != null;
        }

        /** Leaves out a key that has become a repetition. */
        static List<RelFieldCollation> renamed(List<RelFieldCollation> keys, IntUnaryOperator names) {
            Map<Integer, RelFieldCollation> renamed = new LinkedHashMap<>();
            keys.forEach(key -> renamed.computeIfAbsent(names.applyAsInt(key.getFieldIndex()), key::withFieldIndex));
            return List.copyOf(renamed.values());
        }

        @Override
        public List<Integer> columns(List<Node> inputs) {
            return inputs.get(0).columns();
        }

        @Override
        public ImmutableBitSet reads() {
            return ImmutableBitSet.of(RelCollations.ordinals(keys));
        }

        @Override
        public Op renamed(IntUnaryOperator names) {
            return new Sort(renamed(keys, names), offset, fetch);
        }

        @Override
        public boolean isRepeatable() {
            return !hasLimit();
        }
    }

    /** A union, intersection or difference of these fields of each input. */
    record Combine(SqlKind kind, boolean isAll, List<List<Integer>> fields, List<Integer> results) implements Op {
        @Override
        public List<Integer> columns(List<Node> inputs) {
            return results;
        }

        @Override
        public ImmutableBitSet reads() {
            return ImmutableBitSet.of(fields.stream().flatMap(List::stream).toList());
        }

        @Override
        public Op renamed(IntUnaryOperator names) {
            return new Combine(
                    kind,
                    isAll,
                    fields.stream().map(each -> Op.renamed(each, names)).toList(),
                    Op.renamed(results, names));
        }

        @Override
        public boolean isRepeatable() {
            return true;
        }
    }

    /** Its input, computed once for all copies that have this identity. Nothing moves past it. */
    record Once(Object identity, List<Integer> fields) implements Op {
        @Override
        public List<Integer> columns(List<Node> inputs) {
            return fields;
        }

        @Override
        public ImmutableBitSet reads() {
            return ImmutableBitSet.of();
        }

        @Override
        public Op renamed(IntUnaryOperator names) {
            return new Once(identity, Op.renamed(fields, names));
        }

        @Override
        public boolean isRepeatable() {
            return true;
        }
    }
}
