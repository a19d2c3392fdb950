package dev.anabranch.bench.random;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.function.Aggregates;
import dev.anabranch.type.Type;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the parts of one query share while it is being drawn. */
final class Draft {
    private final Dice dice;
    private final Hazards hazards;
    private final Engine counter;
    private final Map<String, @Nullable Object> parameters = new HashMap<>();
    private final IdentityHashMap<Plan, Long> counts = new IdentityHashMap<>();
    private int names;

    Draft(Dice dice, Hazards hazards, Engine counter) {
        this.dice = dice;
        this.hazards = hazards;
        this.counter = counter;
    }

    Dice dice() {
        return dice;
    }

    Hazards hazards() {
        return hazards;
    }

    String newName() {
        return "n" + names++;
    }

    Expression parameter(Type type, @Nullable Object value) {
        String name = "p" + parameters.size();
        parameters.put(name, value);
        return Expressions.param(name, type);
    }

    Map<String, @Nullable Object> parametersOf(Plan plan) {
        Map<String, @Nullable Object> used = new HashMap<>(parameters);
        used.keySet().retainAll(plan.parameters().keySet());
        return used;
    }

    /** The rows of a plan. They only steer the drawing, so a wrong count hides nothing. */
    long count(Plan plan) {
        return counts.computeIfAbsent(plan, _ -> {
            Plan counted = plan.aggregate(Aggregates.count().as("rows"));
            try (Query query = counter.start(counted, parametersOf(plan))) {
                return query.toList().get(0).getLong("rows");
            }
        });
    }
}
