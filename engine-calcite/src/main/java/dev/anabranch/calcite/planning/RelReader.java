package dev.anabranch.calcite.planning;

import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Sarg;

/** Makes {@link Node}s of Calcite's tree, and joins of its sub-queries, innermost first. */
final class RelReader {
    /** A node, and which of its columns is each field of the Calcite node that it stands for. */
    record Read(Node node, List<Integer> fields) {}

    private final Columns columns;
    private final UnaryOperator<RelNode> planApart;
    private final OuterRows outerRows = new OuterRows();

    /** {@code planApart} plans the inputs of operators that are not known here. */
    RelReader(Columns columns, UnaryOperator<RelNode> planApart) {
        this.columns = columns;
        this.planApart = planApart;
    }

    Read read(RelNode rel) {
        Read read = convert(rel);
        outerRows.noteRead(rel, read.fields);
        return read;
    }

    private Read convert(RelNode rel) {
        return switch (rel) {
            case Project project -> project(read(project.getInput()), project.getProjects(), rel);
            case Filter filter -> filter(read(filter.getInput()), filter.getCondition(), rel);
            case Calc calc -> {
                RexProgram program = calc.getProgram();
                Read input = read(calc.getInput());
                RexLocalRef condition = program.getCondition();
                Read kept = condition == null ? input : filter(input, program.expandLocalRef(condition), rel);
                yield project(kept, program.expandList(program.getProjectList()), rel);
            }
            case Join join when !(rel instanceof AsofJoin) -> join(join);
            case Correlate correlate -> lateral(correlate);
            case Aggregate aggregate -> group(aggregate);
            case Sort sort -> {
                Read input = read(sort.getInput());
                List<RelFieldCollation> keys = Op.Sort.renamed(sort.collation.getFieldCollations(), input.fields::get);
                yield new Read(input.node.apply(new Op.Sort(keys, sort.offset, sort.fetch)), input.fields);
            }
            case SetOp set -> {
                List<Read> inputs = set.getInputs().stream().map(this::read).toList();
                List<Integer> results = columns.addAll(rel.getRowType().getFieldList());
                Op combine = new Op.Combine(
                        set.kind, set.all, inputs.stream().map(Read::fields).toList(), results);
                yield new Read(new Node(combine, inputs.stream().map(Read::node).toList()), results);
            }
            default -> source(rel);
        };
    }

    private Read source(RelNode rel) {
        if (!RelOptUtil.getVariablesUsed(rel).isEmpty()) {
            throw new Optimizer.Unsupported("a correlated " + rel.getRelTypeName());
        }
        List<RelNode> inputs = rel.getInputs().stream().map(planApart).toList();
        List<Integer> fields = columns.addAll(rel.getRowType().getFieldList());
        Op source = new Op.Source(inputs.isEmpty() ? rel : rel.copy(rel.getTraitSet(), inputs), fields);
        return new Read(new Node(source, List.of()), fields);
    }

    private Read project(Read input, List<RexNode> values, RelNode rel) {
        Subqueries subqueries = subqueries(input.node);
        List<RexNode> read = outerRows.within(
                rel,
                input.fields,
                () -> values.stream()
                        .map(value -> subqueries.valueOf(expression(value, input.fields)))
                        .toList());
        Map<Integer, RexNode> definitions = new LinkedHashMap<>();
        List<Integer> fields = new ArrayList<>();
        for (RexNode value : read) {
            fields.add(
                    value instanceof RexInputRef ref && subqueries.node().has(ref.getIndex())
                            ? ref.getIndex()
                            : columns.define(rel.getRowType().getFieldNames().get(fields.size()), value, definitions));
        }
        return new Read(subqueries.node().compute(definitions), fields);
    }

    private Read filter(Read input, RexNode condition, RelNode rel) {
        return new Read(filter(input.node, condition, input.fields, rel), input.fields);
    }

    private Node filter(Node input, RexNode condition, List<Integer> fields, RelNode rel) {
        return outerRows.within(rel, fields, () -> subqueries(input).filter(conditions(condition, fields)));
    }

    private Subqueries subqueries(Node outer) {
        return new Subqueries(columns, outer, this::read);
    }

    private Read join(Join join) {
        Read left = read(join.getLeft());
        Read right = outerRows.within(join, left.fields, () -> read(join.getRight()));
        List<Integer> both = concat(left.fields, right.fields);
        List<Integer> fields = join.getJoinType().projectsRight() ? both : left.fields;
        Kind kind = kindOf(join.getJoinType());
        if (kind == Kind.INNER) {
            Node pairs = new Decorrelator(columns, left.node).join(left.node, kind, right.node);
            return new Read(filter(pairs, join.getCondition(), both, join), fields);
        }
        boolean isMirrored = join.getJoinType() == JoinRelType.RIGHT;
        Node kept = isMirrored ? right.node : left.node;
        Node other = isMirrored ? left.node : right.node;
        if (RexUtil.SubQueryFinder.find(join.getCondition()) == null
                && !right.node.outerColumns().intersects(left.node.columnSet())) {
            return new Read(
                    kept.join(kind, other, outerRows.within(join, both, () -> conditions(join.getCondition(), both))),
                    fields);
        } else if (kind == Kind.FULL) {
            throw new Optimizer.Unsupported("a sub-query in the condition of a full join");
        }
        // Each kept row is joined to those of the other side that its own values let through.
        Node outer = Decorrelator.steady(kept);
        return new Read(
                new Decorrelator(columns, outer).join(outer, kind, filter(other, join.getCondition(), both, join)),
                fields);
    }

    private Read lateral(Correlate correlate) {
        Read left = read(correlate.getLeft());
        Read right = outerRows.within(correlate, left.fields, () -> read(correlate.getRight()));
        Node outer = Decorrelator.steady(left.node);
        return new Read(
                new Decorrelator(columns, outer).join(outer, kindOf(correlate.getJoinType()), right.node),
                correlate.getJoinType().projectsRight() ? concat(left.fields, right.fields) : left.fields);
    }

    private static Kind kindOf(JoinRelType type) {
        return switch (type) {
            case INNER -> Kind.INNER;
            case LEFT, RIGHT -> Kind.LEFT;
            case FULL -> Kind.FULL;
            case SEMI -> Kind.SEMI;
            case ANTI -> Kind.ANTI;
            default -> throw new Optimizer.Unsupported("a join of type " + type);
        };
    }

    private Read group(Aggregate aggregate) {
        Read input = read(aggregate.getInput());
        // Two keys may be one column here, and grouping sets must be able to leave out either.
        List<Integer> fields = new ArrayList<>(input.fields);
        Map<Integer, RexNode> copies = new LinkedHashMap<>();
        List<Integer> keys = new ArrayList<>();
        for (int field : aggregate.getGroupSet()) {
            int column = fields.get(field);
            if (keys.contains(column)) {
                fields.set(field, columns.define(columns.name(column), columns.ref(column), copies));
            }
            keys.add(fields.get(field));
        }
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateCall call : aggregate.getAggCallList()) {
            if (call.distinctKeys != null) {
                throw new Optimizer.Unsupported("WITHIN DISTINCT");
            }
            calls.add(Op.Group.renamed(call, fields::get));
        }
        List<RelDataTypeField> output = aggregate.getRowType().getFieldList();
        Node node = input.node
                .compute(copies)
                .apply(new Op.Group(
                        keys,
                        aggregate.getGroupSets().stream()
                                .map(set ->
                                        set.asList().stream().map(fields::get).toList())
                                .toList(),
                        columns.addAll(output.subList(keys.size(), output.size())),
                        calls));
        return new Read(node, node.columns());
    }

    private List<RexNode> conditions(RexNode condition, List<Integer> fields) {
        return RelOptUtil.conjunctions(expression(condition, fields));
    }

    private RexNode expression(RexNode expression, List<Integer> fields) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef ref) {
                return new RexInputRef(fields.get(ref.getIndex()), ref.getType());
            }

            @Override
            public RexNode visitFieldAccess(RexFieldAccess access) {
                if (access.getReferenceExpr() instanceof RexCorrelVariable variable) {
                    return new RexInputRef(outerRows.column(variable, access.getField()), access.getType());
                }
                return super.visitFieldAccess(access);
            }

            @Override
            public RexNode visitCorrelVariable(RexCorrelVariable variable) {
                throw new Optimizer.Unsupported("a whole row of an enclosing query");
            }

            @Override
            public RexNode visitCall(RexCall call) {
                RexNode read = super.visitCall(call);
                return call.isA(SqlKind.SEARCH) && !isList(call)
                        ? RexUtil.expandSearch(columns.rex(), null, read)
                        : read;
            }
        });
    }

    private static boolean isList(RexCall search) {
        Sarg<?> values = Objects.requireNonNull(((RexLiteral) search.operands.get(1)).getValueAs(Sarg.class));
        return values.isPoints() || values.isComplementedPoints();
    }

    private static List<Integer> concat(List<Integer> first, List<Integer> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
