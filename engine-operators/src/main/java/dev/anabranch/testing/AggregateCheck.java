package dev.anabranch.testing;

import static dev.anabranch.function.Aggregates.call;

import dev.anabranch.function.AggregateFunction;
import dev.anabranch.sample.ValueGenerator;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a host's {@link AggregateFunction} against the result that it should give.
 *
 * <pre>{@code
 * AggregateCheck.of(new BitXor()).values(List.of(1, 2, 7)).produces(4);
 * }</pre>
 *
 * <p>The values are dealt out at random to partial states, which are merged in random orders, and every way must agree. The
 * function must touch no words but its state's and keep no state of its own. It is then run as a grouped aggregate in all
 * the modes of an {@link OperatorCheck}.
 */
public final class AggregateCheck extends Check<AggregateCheck> {
    private final AggregateFunction function;
    private final Schema argument;
    private @Nullable Rows values;
    private boolean hasSmallValues;

    private AggregateCheck(AggregateFunction function) {
        super(new Settings());
        this.function = function;
        argument = Schema.of(Column.nullable("value", function.argumentType()));
    }

    /** A check of this function, on random values unless it is given some. */
    public static AggregateCheck of(AggregateFunction function) {
        return new AggregateCheck(function);
    }

    @Override
    AggregateCheck self() {
        return this;
    }

    /** The values of one group: at least one, and perhaps nulls. */
    public AggregateCheck values(Collection<?> given) {
        if (given.isEmpty()) {
            throw new IllegalArgumentException("a group has at least one value, which may be null");
        }
        values = Rows.of(argument, given);
        return this;
    }

    /** See {@link OperatorCheck#smallValues}. */
    public AggregateCheck smallValues() {
        hasSmallValues = true;
        return this;
    }

    /** Runs the check on the values that it was given. */
    public void produces(@Nullable Object result) {
        Rows given = values;
        if (given == null) {
            throw new IllegalStateException("random values have no fixed result; give values or use agreesWith");
        }
        new MergeOrders(function, settings).check(given, result);
        // A second group of the same values shows whether groups are kept apart.
        List<List<@Nullable Object>> rows = new ArrayList<>();
        List<List<@Nullable Object>> expected = new ArrayList<>();
        for (int group = 0; group < 2; group++) {
            for (List<@Nullable Object> row : given.values()) {
                rows.add(Arrays.<@Nullable Object>asList(group, row.get(0)));
            }
            expected.add(Arrays.<@Nullable Object>asList(group, result));
        }
        grouped().input(groupedSchema(), rows).produces(expected);
    }

    /** Runs the check against a plain Java function from a group's values, at least one and none null, to its result. */
    public void agreesWith(Function<List<Object>, ? extends @Nullable Object> reference) {
        Function<List<Row>, @Nullable Object> resultOf = rows -> {
            List<Object> present = rows.stream()
                    .flatMap(row -> Stream.ofNullable(row.get("value")))
                    .toList();
            return present.isEmpty() ? null : reference.apply(present);
        };
        if (values != null) {
            produces(resultOf.apply(values.toRows()));
            return;
        }
        ValueGenerator dice = new ValueGenerator(new Random(settings.seed));
        for (int count = 1; count <= 10; count++) {
            Rows drawn = new Rows(
                    argument,
                    dice.rows(argument, count, hasSmallValues ? OperatorCheck.SMALL_BITS : Integer.MAX_VALUE));
            new MergeOrders(function, settings).check(drawn, resultOf.apply(drawn.toRows()));
        }
        OperatorCheck check = hasSmallValues ? grouped().smallValues() : grouped();
        check.randomInputs(groupedSchema()).agreesWith(rows -> {
            List<List<@Nullable Object>> expected = new ArrayList<>();
            rows.stream()
                    .collect(Collectors.groupingBy(row -> row.getLong("group")))
                    .forEach((group, its) -> expected.add(Arrays.<@Nullable Object>asList(group, resultOf.apply(its))));
            return expected;
        });
    }

    private Schema groupedSchema() {
        return Schema.of(Column.notNull("group", Type.INT)).plus(argument.columns());
    }

    private OperatorCheck grouped() {
        return new OperatorCheck(
                new Subject(
                        function.name(),
                        inputs -> inputs.get(0)
                                .groupBy("group")
                                .aggregate(call(function, "value").as("result")),
                        null),
                settings);
    }
}
