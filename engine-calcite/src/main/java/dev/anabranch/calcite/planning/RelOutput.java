package dev.anabranch.calcite.planning;

import com.google.common.collect.ImmutableSet;
import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Writes a plan as Calcite's nodes, without the columns that nothing needs and with each join's smaller input right. */
final class RelOutput {
    /** A Calcite node, and the number of the column in each of its fields; -1 for one that nothing reads. */
    private record Written(RelNode rel, List<Integer> fields) {
        RexNode positional(RexNode expression) {
            return Rexes.replaced(expression, ref -> field(ref.getIndex()));
        }

        RexInputRef field(int column) {
            return RexInputRef.of(fields.indexOf(column), rel.getRowType());
        }
    }

    private static final int UNREAD = -1;

    private final RelOptCluster cluster;
    private final RelTraitSet traits;
    private final Columns columns;
    private final Estimates estimates;
    private final Sharing sharing;
    private final Map<Node, Written> written = new HashMap<>();

    private RelOutput(RelOptCluster cluster, Columns columns, Estimates estimates, Sharing sharing) {
        this.cluster = cluster;
        this.columns = columns;
        this.estimates = estimates;
        this.sharing = sharing;
        traits = cluster.traitSetOf(Convention.NONE);
    }

    /** The plan's columns that are a query's fields, in exactly that query's row type. */
    static RelNode write(Node plan, List<Integer> fields, RelNode query, Columns columns, Estimates estimates) {
        RelOutput output = new RelOutput(
                query.getCluster(), columns, estimates, new Sharing(plan, ImmutableBitSet.of(fields), estimates));
        Written all = output.write(plan);
        List<RexNode> values = new ArrayList<>();
        for (RelDataTypeField field : query.getRowType().getFieldList()) {
            RexNode value = all.field(fields.get(field.getIndex()));
            values.add(
                    value.getType().equals(field.getType())
                            ? value
                            : columns.rex().makeAbstractCast(field.getType(), value, false));
        }
        return new LogicalProject(
                output.cluster, output.traits, List.of(), all.rel, values, query.getRowType(), Set.of());
    }

    private Written write(Node node) {
        Node twin = sharing.standIn(node);
        Written result = written.get(twin);
        if (result == null) {
            result = writeAnew(twin);
            written.put(twin, result);
        }
        if (twin.equals(node)) {
            return result;
        }
        return new Written(
                result.rel,
                result.fields.stream()
                        .map(column -> column != UNREAD && twin.has(column)
                                ? node.columns().get(twin.columns().indexOf(column))
                                : UNREAD)
                        .toList());
    }

    private Written writeAnew(Node node) {
        Op op = sharing.pruned(node);
        return switch (op) {
            case Op.Source source -> narrowed(new Written(source.rel(), source.fields()), node);
            case Op.Filter filter -> {
                // A table is offered its filter, which must lie directly on it.
                Written input = node.input().op() instanceof Op.Source source
                        ? new Written(source.rel(), source.fields())
                        : write(node.input());
                RexNode condition = RexUtil.flatten(
                        columns.rex(),
                        input.positional(RexUtil.composeConjunction(columns.rex(), filter.conditions())));
                yield narrowed(
                        new Written(
                                new LogicalFilter(cluster, traits, input.rel, condition, ImmutableSet.of()),
                                input.fields),
                        node);
            }
            case Op.Compute compute -> project(write(node.input()), sharing.needs(node)::get, compute.definitions());
            case Op.Join join -> join(node, join);
            case Op.Group group -> group(write(node.input()), group);
            case Op.Sort sort -> {
                Written input = write(node.input());
                RelCollation order = RelCollations.of(Op.Sort.renamed(sort.keys(), input.fields::indexOf));
                yield new Written(LogicalSort.create(input.rel, order, sort.offset(), sort.fetch()), input.fields);
            }
            case Op.Combine combine -> combine(node, combine);
            default -> write(node.input());
        };
    }

    private Written narrowed(Written all, Node node) {
        return project(all, sharing.needs(node)::get, Map.of());
    }

    /** The fields that are kept, and then the new ones. */
    private Written project(Written input, IntPredicate isKept, Map<Integer, RexNode> definitions) {
        List<Integer> fields = input.fields.stream()
                .filter(column -> column != UNREAD && isKept.test(column))
                .collect(Collectors.toCollection(ArrayList::new));
        if (fields.equals(input.fields) && definitions.isEmpty()) {
            return input;
        }
        List<RexNode> values = fields.stream().map(input::field).collect(Collectors.toCollection(ArrayList::new));
        definitions.forEach((column, value) -> {
            fields.add(column);
            values.add(input.positional(value));
        });
        return fields.isEmpty()
                ? project(input.rel, List.of(UNREAD), List.of(columns.rex().makeLiteral(true)))
                : project(input.rel, fields, values);
    }

    private Written project(RelNode input, List<Integer> fields, List<RexNode> values) {
        return new Written(
                new LogicalProject(
                        cluster, traits, List.of(), input, values, rowType(fields, RexUtil.types(values)), Set.of()),
                fields);
    }

    private RelDataType rowType(List<Integer> fields, List<RelDataType> types) {
        List<String> names = fields.stream()
                .map(column -> column == UNREAD ? "unread" : columns.name(column))
                .toList();
        return cluster.getTypeFactory().createStructType(types, SqlValidatorUtil.uniquify(names, true));
    }

    private Written join(Node node, Op.Join join) {
        Optional<Kind> mirrored =
                join.kind().mirrored().filter(_ -> estimates.rows(node.input()) < estimates.rows(node.right()));
        Node left = mirrored.isPresent() ? node.right() : node.input();
        Node right = mirrored.isPresent() ? node.input() : node.right();
        List<Equality> equalities = new ArrayList<>();
        List<RexNode> residual = new ArrayList<>();
        join.sought().forEach(each -> equalities.add(Equality.of(each).orElseThrow()));
        for (RexNode condition : join.conditions()) {
            // A plain key beside those that are sought would make NULL mean "perhaps" for it too.
            Equality.between(condition, left, right)
                    .filter(key -> join.sought().isEmpty() || key.isNullSafe())
                    .ifPresentOrElse(equalities::add, () -> residual.add(condition));
        }
        Map<Integer, RexNode> leftValues = new LinkedHashMap<>();
        Map<Integer, RexNode> rightValues = new LinkedHashMap<>();
        List<PlannedJoin.Key> keys = equalities.stream()
                .map(key -> new PlannedJoin.Key(
                        columnFor(key.left(), leftValues), columnFor(key.right(), rightValues), key.isNullSafe()))
                .toList();
        ImmutableBitSet read = sharing.needs(node).union(join.reads());
        Written a = project(write(left), read::get, leftValues);
        Written b = project(write(right), read::get, rightValues);
        return join(
                a,
                b,
                mirrored.orElse(join.kind()),
                keys,
                RexUtil.composeConjunction(columns.rex(), residual),
                join.mark());
    }

    private int columnFor(RexNode value, Map<Integer, RexNode> definitions) {
        return value instanceof RexInputRef ref ? ref.getIndex() : columns.define("key", value, definitions);
    }

    private Written join(
            Written left, Written right, Kind kind, List<PlannedJoin.Key> keys, RexNode residual, List<Integer> mark) {
        List<Integer> fields = new ArrayList<>();
        List<RelDataType> types = new ArrayList<>();
        if (kind.givesLeft()) {
            addFields(left, kind.padsLeft(), fields, types);
        }
        if (kind.givesRight()) {
            addFields(right, kind.padsRight(), fields, types);
        }
        for (int column : mark) {
            fields.add(column);
            types.add(cluster.getTypeFactory()
                    .createTypeWithNullability(columns.ref(column).getType(), kind == Kind.MARK));
        }
        RexNode onPairs = Rexes.replaced(
                residual,
                ref -> left.fields.contains(ref.getIndex())
                        ? left.field(ref.getIndex())
                        : RexUtil.shift(right.field(ref.getIndex()), left.fields.size()));
        List<PlannedJoin.Key> positions = keys.stream()
                .map(key -> new PlannedJoin.Key(
                        left.fields.indexOf(key.left()), right.fields.indexOf(key.right()), key.isNullSafe()))
                .toList();
        return new Written(
                new PlannedJoin(left.rel, right.rel, kind, positions, onPairs, rowType(fields, types)), fields);
    }

    private void addFields(Written input, boolean isPadded, List<Integer> fields, List<RelDataType> types) {
        fields.addAll(input.fields);
        for (RelDataType type : RelOptUtil.getFieldTypeList(input.rel.getRowType())) {
            types.add(isPadded ? cluster.getTypeFactory().createTypeWithNullability(type, true) : type);
        }
    }

    private Written group(Written input, Op.Group group) {
        Op.Group positional = (Op.Group) group.renamed(input.fields::indexOf);
        ImmutableBitSet keys = ImmutableBitSet.of(positional.keys());
        List<ImmutableBitSet> sets = ImmutableBitSet.ORDERING.sortedCopy(
                positional.sets().stream().map(ImmutableBitSet::of).toList());
        // A result's type depends on whether its group can be empty, which decorrelation changes.
        List<AggregateCall> calls = positional.calls().stream()
                .map(call -> AggregateCall.create(
                        call.getAggregation(),
                        call.isDistinct(),
                        call.isApproximate(),
                        call.ignoreNulls(),
                        call.rexList,
                        call.getArgList(),
                        call.filterArg,
                        null,
                        call.collation,
                        sets.contains(ImmutableBitSet.of()),
                        input.rel,
                        null,
                        call.name))
                .toList();
        return new Written(
                new LogicalAggregate(cluster, traits, List.of(), input.rel, keys, sets, calls),
                Stream.concat(keys.asList().stream().map(input.fields::get), group.results().stream())
                        .toList());
    }

    private Written combine(Node node, Op.Combine combine) {
        List<RelNode> inputs = new ArrayList<>();
        for (List<Integer> fields : combine.fields()) {
            Written input = write(node.inputs().get(inputs.size()));
            inputs.add(project(
                            input.rel,
                            combine.results(),
                            fields.stream().<RexNode>map(input::field).toList())
                    .rel);
        }
        RelNode combined = switch (combine.kind()) {
            case UNION -> LogicalUnion.create(inputs, combine.isAll());
            case INTERSECT -> LogicalIntersect.create(inputs, combine.isAll());
            default -> LogicalMinus.create(inputs, combine.isAll());
        };
        return new Written(combined, combine.results());
    }
}
