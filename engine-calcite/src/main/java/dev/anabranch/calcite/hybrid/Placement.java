package dev.anabranch.calcite.hybrid;

import dev.anabranch.calcite.planning.PlannedJoin;
import dev.anabranch.calcite.translate.CalciteFunctions;
import dev.anabranch.calcite.translate.PlanTranslator;
import dev.anabranch.error.QueryException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql2rel.RelDecorrelator;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.sql2rel.TopDownGeneralDecorrelator;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides what of a statement runs on the engine. It tries three things, in turn:
 *
 * <ol>
 *   <li>the whole query;
 *   <li>all but the top, such as an {@code INSERT} or a select list with a user's function;
 *   <li>each region of nodes that the engine has, once Calcite has removed sub-queries and pushed filters down.
 * </ol>
 */
public final class Placement {
    private static final HepProgram PUSH_FILTERS = HepProgram.builder()
            .addRuleCollection(List.of(
                    CoreRules.FILTER_INTO_JOIN,
                    CoreRules.JOIN_CONDITION_PUSH,
                    CoreRules.FILTER_MERGE,
                    CoreRules.FILTER_PROJECT_TRANSPOSE,
                    CoreRules.FILTER_AGGREGATE_TRANSPOSE,
                    CoreRules.FILTER_SET_OP_TRANSPOSE))
            .build();

    private final CalciteConnectionConfig config;
    private final Function<DataContext, Execution> executions;
    private final Consumer<String> refusals;
    private final CalciteFunctions functions;
    private final Adapters adapters = new Adapters();
    private final List<Fragment> fragments = new ArrayList<>();
    private final IdentityHashMap<RelNode, Boolean> isOurs = new IdentityHashMap<>();
    private final IdentityHashMap<RelNode, RelNode> kept = new IdentityHashMap<>();

    /**
     * A placement for one statement.
     *
     * @param refusals is told why the engine cannot run a part, in words that may quote the statement
     */
    public Placement(
            RexBuilder rex,
            CalciteConnectionConfig config,
            Function<DataContext, Execution> executions,
            Consumer<String> refusals) {
        this.refusals = refusals;
        this.config = config;
        this.executions = executions;
        functions = new CalciteFunctions(rex, config.conformance());
    }

    /** The statement with an {@link EngineRel} for each fragment, or nothing if all of it is better left to Calcite. */
    public Optional<RelRoot> place(RelRoot root) {
        // Calcite finds the rows to change by comparing them with a table's own objects.
        if (adapters.runsAllOf(root.rel) || (root.rel instanceof TableModify change && !change.isInsert())) {
            return Optional.empty();
        }
        Fragment whole =
                root.rel instanceof TableModify ? null : tryFragment(LogicalTrees.of(adapters.hide(root.project())));
        if (whole != null) {
            return Optional.of(whole)
                    .filter(fragment -> fragment.inputs().isEmpty() || isWorthIt(fragment.tree()))
                    .map(fragment ->
                            RelRoot.of(nodeFor(fragment, RelCollations.EMPTY, 1), root.validatedRowType, root.kind));
        }
        // A host that has chosen physical operators may rely on the order of their rows.
        if (Trees.anyNode(
                root.rel,
                node -> node instanceof EnumerableRel && !node.getInputs().isEmpty())) {
            return Optional.empty();
        }
        RelNode placed = belowTop(root.rel);
        placed = placed != null ? placed : placeRegions(normalize(root.rel));
        return Trees.anyNode(placed, EngineRel.class::isInstance)
                ? Optional.of(root.withRel(placed))
                : Optional.empty();
    }

    /** Whether the engine can run what was placed on it with the parameters of an execution. */
    public boolean canRun(DataContext execution) {
        return fragments.stream().allMatch(fragment -> fragment.canRun(execution));
    }

    private @Nullable Fragment tryFragment(RelNode tree) {
        try {
            return new Fragment(tree, functions);
        } catch (QueryException e) {
            refusals.accept(String.valueOf(e.getMessage()));
            return null;
        }
    }

    private EngineRel nodeFor(Fragment fragment, RelCollation order, double rowCount) {
        fragments.add(fragment);
        RelTraitSet traits = fragment.tree()
                .getCluster()
                .traitSetOf(EnumerableConvention.INSTANCE)
                .replace(order);
        return new EngineRel(traits, fragment, executions, rowCount, fragment.inputs());
    }

    /** A part of a statement on the engine, if that runs it and it is worth the passing of rows. */
    private @Nullable RelNode tryPart(RelNode tree) {
        Fragment fragment = isWorthIt(tree) && !Trees.isCrossJoin(tree) ? tryFragment(tree) : null;
        if (fragment == null) {
            return null;
        }
        Double rowCount = tree.getCluster().getMetadataQuery().getRowCount(tree);
        return nodeFor(fragment, orderOf(tree), Objects.requireNonNullElse(rowCount, 1.0));
    }

    /** Rows that are only filtered and projected go faster through Calcite's own loop than into vectors and back. */
    private static boolean isWorthIt(RelNode tree) {
        return Trees.anyNode(tree, node -> PlanTranslator.sourceOf(node) != null)
                || (Trees.anyNode(tree, node -> node instanceof TableScan || node instanceof Foreign)
                        && Trees.anyNode(tree, Placement::isHeavy));
    }

    private static boolean isHeavy(RelNode node) {
        return node instanceof Join
                || node instanceof PlannedJoin
                || node instanceof org.apache.calcite.rel.core.Aggregate
                || (node instanceof Sort sort
                        && !sort.getCollation().getFieldCollations().isEmpty())
                || (node instanceof SetOp set && !(set.all && set.kind == SqlKind.UNION))
                || (node instanceof Project project && project.containsOver())
                || !Trees.subQueriesOf(node).isEmpty();
    }

    private static RelCollation orderOf(RelNode tree) {
        if (tree instanceof Project project && !project.containsOver()) {
            RelCollation below = orderOf(project.getInput());
            RelCollation mapped = RexUtil.apply(
                    RelOptUtil.permutationIgnoreCast(
                            project.getProjects(), project.getInput().getRowType()),
                    below);
            return mapped.getKeys().size() == below.getKeys().size() ? mapped : RelCollations.EMPTY;
        }
        return tree instanceof Sort sort ? sort.getCollation() : RelCollations.EMPTY;
    }

    private @Nullable RelNode belowTop(RelNode top) {
        boolean isPlain = top instanceof TableModify
                || top instanceof Project
                || top instanceof Sort
                || top instanceof org.apache.calcite.rel.core.Aggregate;
        if (!isPlain || !Trees.subQueriesOf(top).isEmpty() || adapters.runsAllOf(top)) {
            return null;
        }
        RelNode input = top.getInput(0);
        if (top instanceof Project project) {
            ImmutableBitSet used = RelOptUtil.InputFinder.bits(project.getProjects(), null);
            RelNode part = tryPart(adapters.hide(Trees.pick(input, used)));
            if (part != null) {
                return Trees.afterPicking(project, part, used);
            }
        } else {
            RelNode part = tryPart(adapters.hide(input));
            if (part != null) {
                return top.copy(top.getTraitSet(), List.of(part));
            }
        }
        // Below a sort or a grouping that the engine has, the regions do better.
        RelNode deeper = top instanceof Project || !isOurs(top) ? belowTop(input) : null;
        return deeper == null ? null : top.copy(top.getTraitSet(), List.of(deeper));
    }

    /** The first steps of Calcite's own program, and the pushing of filters that its planner would do later. */
    private RelNode normalize(RelNode tree) {
        RelOptPlanner planner = tree.getCluster().getPlanner();
        RelBuilder builder = RelFactories.LOGICAL_BUILDER.create(tree.getCluster(), null);
        RelNode plain = Programs.subQuery(DefaultRelMetadataProvider.INSTANCE)
                .run(planner, tree, tree.getTraitSet(), List.of(), List.of());
        if (config.forceDecorrelate()) {
            plain = config.topDownGeneralDecorrelationEnabled()
                    ? TopDownGeneralDecorrelator.decorrelateQuery(plain, builder)
                    : RelDecorrelator.decorrelateQuery(plain, builder);
        }
        plain = Programs.of(PUSH_FILTERS, true, DefaultRelMetadataProvider.INSTANCE)
                .run(planner, plain, plain.getTraitSet(), List.of(), List.of());
        return new Separation(functions).apply(new RelFieldTrimmer(null, builder).trim(plain));
    }

    private RelNode placeRegions(RelNode node) {
        RelNode part = isOurs(node) ? tryPart(region(node)) : null;
        return part != null ? part : keep(node);
    }

    private RelNode region(RelNode node) {
        if (isOurs(node)) {
            return Trees.withInputs(node, this::region);
        }
        return node instanceof TableScan ? node : new Foreign(keep(node));
    }

    private RelNode keep(RelNode node) {
        RelNode result = kept.get(node);
        if (result == null) {
            result = Trees.withInputs(node, this::placeRegions);
            kept.put(node, result);
        }
        return result;
    }

    /** Whether the engine can run this one node, given its inputs. */
    private boolean isOurs(RelNode node) {
        return isOurs.computeIfAbsent(node, any -> {
            if (node instanceof TableScan) {
                return PlanTranslator.sourceOf(node) != null;
            } else if (adapters.runsAllOf(node) || Trees.isCorrelated(node) || node instanceof Correlate) {
                return false;
            }
            Fragment alone = tryFragment(Trees.withInputs(node, Foreign::new));
            return alone != null
                    && (!(node instanceof Filter filter) || PlanTranslator.isComputable(filter, functions));
        });
    }
}
