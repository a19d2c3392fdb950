package dev.anabranch.calcite.planning;

import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Joins parts of a {@link JoinGraph}, each condition where it can first be tested, and says what that costs. */
final class JoinParts {
    /**
     * Some members, joined.
     *
     * @param attachment set for a lone member that must be attached to another part
     * @param columns all columns of the members, even those that a semi join has dropped
     * @param cost in units of looking one integer key up
     */
    record Part(Node node, Op.@Nullable Join attachment, ImmutableBitSet columns, double cost) {}

    private record Condition(RexNode test, ImmutableBitSet reads) {}

    // The engine finds a single integer key in a bitmap, which the scan below can test.
    private static final double HASHED_PROBE_COST = 5;
    private static final double BUILD_COST = 12;
    private static final double OUTPUT_COST = 4;
    private static final double LOOP_COST = 2;

    private final Columns columns;
    private final Estimates estimates;
    private final List<Condition> conditions = new ArrayList<>();

    /** Sets of columns that are all equal, so that any two of them can be a key. */
    private final List<ImmutableBitSet> equalColumns = new ArrayList<>();

    private final List<Part> leaves = new ArrayList<>();

    JoinParts(Columns columns, Estimates estimates, List<JoinGraph.Member> members, List<RexNode> tests) {
        this.columns = columns;
        this.estimates = estimates;
        ImmutableBitSet free = ImmutableBitSet.union(members.stream()
                .filter(member -> member.attachment() == null)
                .map(member -> member.node().columnSet())
                .toList());
        for (RexNode test : tests) {
            ImmutableBitSet reads = Rexes.columnsOf(test);
            if (reads.cardinality() == 2
                    && Equality.between(test, free, free)
                            .filter(Equality::linksColumns)
                            .isPresent()) {
                ImmutableBitSet merged =
                        equalColumns.stream().filter(reads::intersects).reduce(reads, ImmutableBitSet::union);
                equalColumns.removeIf(reads::intersects);
                equalColumns.add(merged);
            } else {
                conditions.add(new Condition(test, reads));
            }
        }
        members.forEach(member -> leaves.add(leaf(member)));
    }

    List<Part> leaves() {
        return leaves;
    }

    private Part leaf(JoinGraph.Member member) {
        Node node = member.node();
        Op.Join attachment = member.attachment();
        if (attachment != null) {
            return new Part(node, attachment, node.columnSet().union(ImmutableBitSet.of(attachment.mark())), 0);
        }
        // The first member also takes the conditions that read no column.
        List<RexNode> own = conditions.stream()
                .filter(each -> node.columnSet().contains(each.reads) && (leaves.isEmpty() || !each.reads.isEmpty()))
                .map(Condition::test)
                .collect(Collectors.toCollection(ArrayList::new));
        for (ImmutableBitSet equal : equalColumns) {
            List<Integer> here = equal.intersect(node.columnSet()).asList();
            here.stream().skip(1).forEach(column -> own.add(columns.equal(here.get(0), column)));
        }
        return new Part(node.filter(own), null, node.columnSet(), 0);
    }

    /** Null if they cannot be joined yet, or if no condition links them and that is not allowed. */
    @Nullable
    Part join(Part a, Part b, boolean mayCross) {
        if (a.attachment != null) {
            return b.attachment == null ? join(b, a, mayCross) : null;
        }
        ImmutableBitSet both = a.columns.union(b.columns);
        if (b.attachment != null && !both.contains(b.attachment.reads())) {
            return null;
        }
        boolean swaps = b.attachment == null && estimates.rows(a.node) < estimates.rows(b.node);
        Node left = (swaps ? b : a).node;
        Node right = (swaps ? a : b).node;
        List<RexNode> tests = new ArrayList<>();
        for (ImmutableBitSet equal : equalColumns) {
            if (equal.intersects(a.columns) && equal.intersects(b.columns)) {
                tests.add(columns.equal(firstOf(left, equal), firstOf(right, equal)));
            }
        }
        for (Condition condition : conditions) {
            ImmutableBitSet reads = condition.reads;
            if (reads.intersects(b.columns)
                    && (b.attachment != null || reads.intersects(a.columns))
                    && both.contains(reads)) {
                tests.add(condition.test);
            }
        }
        if (b.attachment == null && tests.isEmpty() && !mayCross) {
            return null;
        }
        Node joined = b.attachment == null ? left.join(Kind.INNER, right, tests) : left.join(b.attachment, right);
        return new Part(
                b.attachment == null ? joined : joined.filter(tests), null, both, a.cost + b.cost + cost(joined));
    }

    /** The first is that of the table which streams through the joins, where a key can drop rows soonest. */
    private static int firstOf(Node node, ImmutableBitSet equal) {
        return node.columns().stream().filter(equal::get).findFirst().orElseThrow();
    }

    private double cost(Node node) {
        Op.Join join = (Op.Join) node.op();
        double left = estimates.rows(node.input());
        double right = estimates.rows(node.right());
        double built = join.kind().mirrored().isPresent() ? Math.min(left, right) : right;
        List<Equality> keys = Equality.among(join.expressions(), node.input(), node.right());
        boolean isDirect =
                keys.size() == 1 && SqlTypeUtil.isIntType(keys.get(0).left().getType());
        double search =
                keys.isEmpty() ? left * right * LOOP_COST : (left + right - built) * (isDirect ? 1 : HASHED_PROBE_COST);
        return search + built * BUILD_COST + estimates.rows(node) * OUTPUT_COST;
    }
}
