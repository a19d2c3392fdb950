package dev.anabranch.testing;

import static dev.anabranch.expression.Expressions.col;

import dev.anabranch.Plan;
import dev.anabranch.convert.TableText;
import dev.anabranch.expression.Expression;
import dev.anabranch.sample.ValueGenerator;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Checks a host's {@link TableSource} against the rows that it holds.
 *
 * <pre>{@code
 * SourceCheck.of(orders).releases("cursors", store::openCursors).produces(rows);
 * }</pre>
 *
 * <p>Its splits must cover each row once, in 1, 2 and 7 lanes, in batches of any size, for any choice of columns, and in two
 * scans at once. The order and the unique columns that it declares must hold. Conditions are made from its own values and from those next to
 * them, and each that it supports must lose no row and, if the support is exact, let none through. Its readers are also
 * stopped at every step. It must not change meanwhile, and a few hundred rows are enough.
 */
public final class SourceCheck extends Check<SourceCheck> {
    private final TableSource source;
    private final List<Expression> conditions = new ArrayList<>();

    private SourceCheck(TableSource source) {
        super(new Settings());
        this.source = source;
    }

    /** A check of this source. */
    public static SourceCheck of(TableSource source) {
        return new SourceCheck(source);
    }

    @Override
    SourceCheck self() {
        return this;
    }

    /** Also tries a condition of a kind that the check does not make itself, such as a LIKE. The source must support it. */
    public SourceCheck condition(Expression condition) {
        if (!isOffered(condition)) {
            throw new IllegalArgumentException(source.name() + " does not support " + condition);
        }
        conditions.add(condition);
        return this;
    }

    /** Runs the check. The rows may be in any order, and in any shape that {@link OperatorCheck} takes. */
    public void produces(Collection<?> expected) {
        Rows rows = Rows.of(source.schema(), expected);
        Trial whole = trial(UnaryOperator.identity(), rows);
        whole.run(List.of(Mode.PLAIN, batches(1, 1), batches(1, 3), batches(2, 2), batches(2, 4096), batches(7, 1)));
        whole.runPruned();
        checkUniqueColumns(whole);
        checkBounds(rows);

        List<List<@Nullable Object>> twice = new ArrayList<>(rows.values());
        twice.addAll(rows.values());
        trial(scan -> scan.unionAll(Plan.scan(source)), rows.with(twice))
                .describedAs("two scans at once")
                .run(List.of(batches(7, 2)));

        for (Expression condition : conditionsFor(rows)) {
            Trial filtered = trial(scan -> scan.filter(condition), passing(condition, rows))
                    .describedAs("the condition " + TableText.escaped(condition.toString()));
            filtered.run(List.of(Mode.PLAIN));
            // The source must then test a column that it does not give.
            filtered.wanting(List.of()).run(List.of(batches(2, 3)));
        }
        whole.runWithFaults();
    }

    private void checkUniqueColumns(Trial trial) {
        for (String column : source.schema().names()) {
            Set<List<@Nullable Object>> seen = new HashSet<>();
            for (List<@Nullable Object> value :
                    trial.expected().select(List.of(column)).values()) {
                if (!seen.add(RowDiff.comparable(value)) && source.isUnique(column)) {
                    throw new AssertionError(trial.subject().name() + " claims that " + column + " is unique, but has "
                            + Rows.format(value) + " twice");
                }
            }
        }
    }

    private void checkBounds(Rows rows) {
        for (String column : source.schema().names()) {
            source.bounds(column).ifPresent(bounds -> {
                Expression isOutside =
                        col(column).lt(bounds.least()).or(col(column).gt(bounds.greatest()));
                List<List<@Nullable Object>> outside =
                        passing(isOutside, rows).select(List.of(column)).values();
                if (!outside.isEmpty()) {
                    throw new AssertionError("the source " + source.name() + " claims that " + column + " lies between "
                            + bounds.least() + " and " + bounds.greatest() + ", but has "
                            + Rows.format(outside.getFirst()));
                }
            });
        }
    }

    private Trial trial(UnaryOperator<Plan> above, Rows expected) {
        Subject scan = new Subject("the source " + source.name(), none -> Plan.scan(source), null);
        return new Trial(scan.then(above), settings, List.of(), expected, false);
    }

    private static Mode batches(int lanes, int rows) {
        return Mode.PLAIN
                .and(lanes == 1 ? "1 lane" : lanes + " lanes", mode -> mode.lanes = lanes)
                .batchRows(rows);
    }

    /** The engine's own filter, over a source that takes no conditions, is the reference. */
    private Rows passing(Expression condition, Rows rows) {
        Subject filter = new Subject("the condition", inputs -> inputs.get(0).filter(condition), null);
        return Trial.againstPlain(filter, new Settings(), List.of(rows), rows.schema(), condition.toString())
                .expected();
    }

    /** The conditions that the source supports, alone and two at a time, and those that the check was given. */
    private List<Expression> conditionsFor(Rows rows) {
        ValueGenerator dice = new ValueGenerator(new Random(settings.seed));
        List<Expression> singles = new ArrayList<>();
        for (Column column : rows.schema().columns()) {
            SampleConditions.on(col(column.name()), rows.select(List.of(column.name())), dice).stream()
                    .filter(this::isOffered)
                    .forEach(singles::add);
        }
        List<Expression> all = new ArrayList<>(settings.sample(singles));
        all.addAll(conditions);
        List<Expression> pairs = all.stream()
                .map(first -> first.and(dice.pick(all)))
                .limit(settings.mostRuns)
                .toList();
        all.addAll(pairs);
        return all;
    }

    private boolean isOffered(Expression condition) {
        return condition.conjuncts().stream().anyMatch(part -> source.supports(part) != TableSource.FilterSupport.NONE);
    }
}
