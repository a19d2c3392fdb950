package dev.anabranch.calcite.hybrid;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.calcite.corrections.Corrections;
import dev.anabranch.calcite.translate.CalciteFunctions;
import dev.anabranch.calcite.translate.Codec;
import dev.anabranch.calcite.translate.PlanTranslator;
import dev.anabranch.calcite.translate.SqlTypes;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.source.TableSource;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableInterpretable;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.RexImplementorTables;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.interpreter.Interpreter;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.tools.Programs;
import org.jspecify.annotations.Nullable;

/** Runs Calcite's trees and our tables outside the driver, where a host or stock Calcite does the planning. */
public final class HostPlans {
    private HostPlans() {}

    /** A plan with parameters or, given an execution, with their values and with Calcite's tables as sources. */
    public static Plan toPlan(RelNode tree, @Nullable DataContext execution) {
        RelOptCluster cluster = tree.getCluster();
        SqlConformance conformance = cluster.getPlanner()
                .getContext()
                .maybeUnwrap(CalciteConnectionConfig.class)
                .orElse(CalciteConnectionConfig.DEFAULT)
                .conformance();
        Fragment fragment = new Fragment(
                LogicalTrees.of(new Adapters().hide(tree)),
                new CalciteFunctions(cluster.getRexBuilder(), conformance, RexImplementorTables.of(cluster)));
        if (execution == null) {
            return fragment.template()
                    .orElseThrow(() -> QueryException.invalidPlan("this tree needs a DataContext, for one of Calcite's"
                            + " tables, the current time or a parameter that shapes the plan"));
        }
        List<Supplier<Enumerable<?>>> inputs = fragment.inputs().stream()
                .map(input -> rowsOf(input, execution, conformance))
                .toList();
        return fragment.planFor(execution, inputs::get, null);
    }

    private static Supplier<Enumerable<?>> rowsOf(RelNode input, DataContext execution, SqlConformance conformance) {
        RelOptPlanner planner = input.getCluster().getPlanner();
        if (!(planner instanceof VolcanoPlanner)) {
            return () -> new Interpreter(execution, Corrections.apply(input));
        }
        RelOptUtil.registerDefaultRules(planner, false, false);
        RelTraitSet wanted = input.getCluster().traitSetOf(EnumerableConvention.INSTANCE);
        RelNode best = Corrections.apply(Programs.standard().run(planner, input, wanted, List.of(), List.of()));
        Map<String, Object> stash = new HashMap<>(Map.of("_conformance", conformance));
        Bindable<?> code = EnumerableInterpretable.toBindable(stash, null, asArrays(best), EnumerableRel.Prefer.ARRAY);
        return () -> code.bind(new WithStash(execution, stash));
    }

    /** A scan of a table of Java objects gives those, whatever is preferred; a calculation gives arrays. */
    private static EnumerableRel asArrays(RelNode rows) {
        return rows instanceof EnumerableCalc calc
                ? calc
                : EnumerableCalc.create(rows, RexProgram.createIdentity(rows.getRowType()));
    }

    /**
     * Scans a source on the calling thread, as Calcite's {@code ProjectableFilterableTable} does: it takes out of the list
     * the filters that it applies.
     */
    public static Enumerable<@Nullable Object[]> scan(
            TableSource source, DataContext execution, List<RexNode> filters, int @Nullable [] fields) {
        RelDataType row = SqlTypes.toRowType(source.schema(), execution.getTypeFactory());
        CalciteFunctions functions =
                new CalciteFunctions(new RexBuilder(execution.getTypeFactory()), SqlConformanceEnum.DEFAULT);
        Plan rows = Plan.scan(source);
        for (Iterator<RexNode> each = filters.iterator(); each.hasNext(); ) {
            Expression condition = PlanTranslator.condition(
                            each.next(), source.schema().names(), functions, execution)
                    .orElse(null);
            if (condition != null && source.supports(condition) != TableSource.FilterSupport.NONE) {
                rows = rows.filter(condition);
                each.remove();
            }
        }
        int[] picked = fields != null
                ? fields
                : IntStream.range(0, row.getFieldCount()).toArray();
        Codec[] all = Codec.ofFields(row);
        Codec[] codecs = IntStream.of(picked).mapToObj(field -> all[field]).toArray(Codec[]::new);
        Plan plan = rows.select(IntStream.range(0, picked.length)
                .mapToObj(i -> Expressions.col(source.schema().column(picked[i]).name())
                        .as("c" + i))
                .toArray(NamedExpression[]::new));
        return new AbstractEnumerable<>() {
            @Override
            public Enumerator<@Nullable Object[]> enumerator() {
                return new RowEnumerator<@Nullable Object[]>(() -> startAlone(plan, codecs), RunningQuery::toArray);
            }
        };
    }

    private static RunningQuery startAlone(Plan plan, Codec[] codecs) {
        Engine engine = Engine.builder().workers(0).build();
        return new RunningQuery(engine.start(plan), codecs, null, closed -> engine.close());
    }
}
