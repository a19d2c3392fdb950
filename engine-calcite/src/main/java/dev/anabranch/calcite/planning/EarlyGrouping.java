package dev.anabranch.calcite.planning;

import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Groups before the joins that only look up details of a group, so that rows are grouped by one key and not by all
 * the details, and each detail is fetched once. Such a table is joined on a unique column, whose value the group's keys
 * determine, and nothing else of it is read but keys.
 */
final class EarlyGrouping {
    /** A table with fewer of the values that refer to it drops rows, and had better do so early. */
    private static final double LEAST_SHARE_FOUND = 0.5;

    private final Estimates estimates;

    EarlyGrouping(Estimates estimates) {
        this.estimates = estimates;
    }

    /** Moves one table above an aggregate, if there is one to move. */
    Node apply(Node node) {
        if (!(node.op() instanceof Op.Group group && group.isPlain() && JoinGraph.isOpen(node.input()))) {
            return node;
        }
        JoinGraph graph = new JoinGraph(node.input());
        ImmutableBitSet keys = ImmutableBitSet.of(group.keys());
        ImmutableBitSet determined = determinedBy(keys, graph);
        for (JoinGraph.Member member : graph.members()) {
            Node table = member.node();
            if (member.attachment() != null
                    || !(table.op() instanceof Op.Source)
                    || !keys.intersects(table.columnSet())) {
                continue;
            }
            List<RexNode> links = graph.conditions().stream()
                    .filter(each -> Rexes.columnsOf(each).intersects(table.columnSet()))
                    .toList();
            Equality link = links.size() == 1
                    ? Equality.between(links.get(0), determined.except(table.columnSet()), table.columnSet())
                            .orElse(null)
                    : null;
            if (link != null
                    && isLookUp(link, table, graph)
                    && !readBelow(group, graph).intersects(table.columnSet())) {
                List<Integer> fewerKeys = Stream.concat(
                                Stream.of(link.leftColumn()),
                                group.keys().stream().filter(key -> !table.has(key)))
                        .distinct()
                        .toList();
                return without(graph, table, links)
                        .apply(Op.Group.by(fewerKeys, group.results(), group.calls()))
                        .join(Kind.INNER, table, links);
            }
        }
        return node;
    }

    /** The columns that are the same in all rows of a group. */
    private static ImmutableBitSet determinedBy(ImmutableBitSet keys, JoinGraph graph) {
        List<ImmutableBitSet> links = graph.conditions().stream()
                .filter(each -> Equality.of(each).filter(Equality::linksColumns).isPresent())
                .map(Rexes::columnsOf)
                .toList();
        // Only these are known not to be NULL, which a unique column may be many times.
        ImmutableBitSet linked = ImmutableBitSet.union(links);
        ImmutableBitSet known = keys;
        for (ImmutableBitSet before = null; !known.equals(before); ) {
            before = known;
            known = links.stream().filter(known::intersects).reduce(known, ImmutableBitSet::union);
            for (JoinGraph.Member member : graph.members()) {
                if (member.attachment() == null && JoinGraph.isUnique(member.node(), known.intersect(linked))) {
                    known = known.union(member.node().columnSet());
                }
            }
        }
        return known;
    }

    private boolean isLookUp(Equality link, Node table, JoinGraph graph) {
        return link.linksColumns()
                && JoinGraph.isUnique(table, ImmutableBitSet.of(link.rightColumn()))
                && graph.members().stream()
                        .anyMatch(member -> member.attachment() == null
                                && member.node().has(link.leftColumn())
                                && estimates.rows(table)
                                        >= LEAST_SHARE_FOUND
                                                * estimates
                                                        .fewest(member.node(), link.leftColumn())
                                                        .domain());
    }

    private static ImmutableBitSet readBelow(Op.Group group, JoinGraph graph) {
        return Stream.concat(
                        group.calls().stream().map(Op.Group::reads),
                        graph.members().stream()
                                .map(JoinGraph.Member::attachment)
                                .filter(Objects::nonNull)
                                .map(Op::reads))
                .reduce(Rexes.columnsOf(List.copyOf(graph.computed().values())), ImmutableBitSet::union);
    }

    private static Node without(JoinGraph graph, Node table, List<RexNode> links) {
        Node joined = graph.members().stream()
                .filter(member -> member.attachment() == null && !member.node().equals(table))
                .map(JoinGraph.Member::node)
                .reduce((first, second) -> first.join(Kind.INNER, second, List.of()))
                .orElseThrow();
        for (JoinGraph.Member member : graph.members()) {
            Op.Join attachment = member.attachment();
            joined = attachment == null ? joined : joined.join(attachment, member.node());
        }
        List<RexNode> rest = graph.conditions().stream()
                .filter(each -> !links.contains(each))
                .toList();
        return joined.filter(rest).compute(graph.computed());
    }
}
