package dev.anabranch.calcite.jdbc;

import com.google.common.base.Suppliers;
import dev.anabranch.calcite.hybrid.WithStash;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.DataContext;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.jdbc.CalcitePrepare.CalciteSignature;
import org.apache.calcite.linq4j.Enumerable;

/** Lets Calcite's own plan stand in for an execution whose parameters the engine's plan has no room for. */
final class StandIn {
    private StandIn() {}

    static <T> CalciteSignature<T> around(
            CalciteSignature<T> ours, Predicate<DataContext> canRun, Supplier<CalciteSignature<T>> preparation) {
        Supplier<CalciteSignature<T>> calcites = Suppliers.memoize(preparation::get);
        return new CalciteSignature<>(
                ours.sql,
                ours.parameters,
                ours.internalParameters,
                ours.rowType,
                ours.columns,
                ours.cursorFactory,
                ours.rootSchema,
                ours.getCollationList(),
                -1,
                context -> canRun.test(context)
                        ? ours.enumerable(context)
                        : rowsOf(calcites.get(), context, ours.cursorFactory),
                ours.statementType);
    }

    @SuppressWarnings("unchecked") // The rows are of the class that the wanted cursors read.
    private static <T> Enumerable<T> rowsOf(CalciteSignature<T> plan, DataContext context, Meta.CursorFactory wanted) {
        Enumerable<T> rows = plan.enumerable(new WithStash(context, plan.internalParameters));
        if (plan.cursorFactory.style == wanted.style) {
            return rows;
        }
        return rows.select(row -> {
            List<Object> values = MetaImpl.collect(
                            plan.cursorFactory, Collections.<Object>singletonList(row), new ArrayList<>())
                    .get(0);
            return (T) (wanted.style == Meta.Style.ARRAY ? values.toArray() : values);
        });
    }
}
