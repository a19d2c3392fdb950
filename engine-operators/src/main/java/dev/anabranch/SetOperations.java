package dev.anabranch;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.expression.Expressions.when;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.function.Aggregates;
import dev.anabranch.set.RepeatDefinition;
import dev.anabranch.set.UnionAllDefinition;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** Builds the set operations of {@link Plan} from a union of their inputs. */
final class SetOperations {
    private SetOperations() {}

    static Plan unionAll(List<Plan> inputs) {
        return inputs.size() == 1 ? inputs.get(0) : concatenate(align(inputs));
    }

    static Plan distinct(Plan input) {
        // An aggregate without keys would give a row even for no input.
        return input.schema().size() == 0
                ? input.limit(1)
                : input.groupBy(namesOf(input)).aggregate();
    }

    static Plan intersect(Plan left, Plan right) {
        return byCounts(left, right, false, (inLeft, inRight) -> inLeft.gt(0).and(inRight.gt(0)));
    }

    static Plan intersectAll(Plan left, Plan right) {
        return byCounts(
                left,
                right,
                true,
                (inLeft, inRight) -> when(inLeft.lt(inRight), inLeft).otherwise(inRight));
    }

    static Plan except(Plan left, Plan right) {
        return byCounts(left, right, false, (inLeft, inRight) -> inLeft.gt(0).and(inRight.eq(0)));
    }

    static Plan exceptAll(Plan left, Plan right) {
        return byCounts(left, right, true, Expression::minus);
    }

    /** From how often a row is in each input, the rule says how often to give it if {@code repeats}, or else whether. */
    private static Plan byCounts(Plan left, Plan right, boolean repeats, BinaryOperator<Expression> rule) {
        List<Plan> sides = align(List.of(left, right));
        String inRight = unusedName("right rows", left.schema());
        String inBoth = unusedName("rows", left.schema());
        Plan counted = concatenate(List.of(
                        sides.get(0).withColumn(inRight, lit(0)), sides.get(1).withColumn(inRight, lit(1))))
                .groupBy(namesOf(left))
                .aggregate(
                        Aggregates.count().as(inBoth), Aggregates.sum(inRight).as(inRight));
        // The sum is NULL if there are neither columns nor rows.
        Expression rightRows = Expressions.coalesce(col(inRight), 0L);
        Expression outcome = rule.apply(col(inBoth).minus(rightRows), rightRows);
        Plan kept = repeats
                ? counted.withColumn(inBoth, outcome).apply(new RepeatDefinition(inBoth))
                : counted.filter(outcome);
        return kept.select(namesOf(left));
    }

    private static Plan concatenate(List<Plan> aligned) {
        return Plan.of(new UnionAllDefinition(aligned.size()), aligned.toArray(Plan[]::new));
    }

    /** The inputs with the first one's names, and the common type of each position. */
    private static List<Plan> align(List<Plan> inputs) {
        Schema first = inputs.get(0).schema();
        List<Type> types = new ArrayList<>(first.types());
        for (Plan input : inputs) {
            Schema schema = input.schema();
            if (schema.size() != first.size()) {
                throw QueryException.invalidPlan("the inputs of a set operation must have as many columns, but one has "
                        + first.names() + " and another " + schema.names());
            }
            for (int i = 0; i < types.size(); i++) {
                Optional<Type> common = types.get(i).commonWith(schema.column(i).type());
                if (common.isEmpty()) {
                    throw QueryException.invalidPlan("a set operation cannot put " + schema.column(i) + " under "
                            + first.column(i) + ": they have no common type");
                }
                types.set(i, common.get());
            }
        }
        return inputs.stream()
                .map(input -> conform(input, first.names(), types))
                .toList();
    }

    private static Plan conform(Plan input, List<String> names, List<Type> types) {
        Schema schema = input.schema();
        if (schema.names().equals(names) && schema.types().equals(types)) {
            return input;
        }
        NamedExpression[] columns = new NamedExpression[names.size()];
        for (int i = 0; i < columns.length; i++) {
            Expression value = col(schema.column(i).name());
            columns[i] =
                    (schema.column(i).type().equals(types.get(i)) ? value : value.cast(types.get(i))).as(names.get(i));
        }
        return input.select(columns);
    }

    private static String[] namesOf(Plan plan) {
        return plan.schema().names().toArray(String[]::new);
    }

    private static String unusedName(String wish, Schema schema) {
        String name = wish;
        while (schema.contains(name)) {
            name += "'";
        }
        return name;
    }
}
