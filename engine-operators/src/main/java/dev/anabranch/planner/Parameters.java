package dev.anabranch.planner;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Literal;
import dev.anabranch.type.ParameterValues;
import dev.anabranch.type.Type;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds a plan's parameters, and checks the values that a query gives them. */
public final class Parameters {
    private Parameters() {}

    /** Every operator checks its expressions against its inputs' schemas, so schemas that listen hear of them all. */
    public static Map<String, Type> of(PlanNode root) {
        Map<String, Type> found = new TreeMap<>();
        ParameterValues listener = (name, type) -> {
            Type earlier = found.putIfAbsent(name, type);
            if (earlier != null && !earlier.equals(type)) {
                throw QueryException.invalidPlan(
                        "the parameter :" + name + " is both " + earlier + " and " + type + "; give it one type");
            }
            return Optional.empty();
        };
        Set<PlanNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<PlanNode> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            PlanNode node = pending.pop();
            if (node instanceof PlanNode.Apply apply) {
                apply.definition()
                        .outputSchema(node.inputs().stream()
                                .map(input -> input.schema().withParameters(listener))
                                .toList());
            }
            node.inputs().stream().filter(seen::add).forEach(pending::push);
        }
        return Collections.unmodifiableMap(found);
    }

    /** A copy of the values, which must be exactly those that are declared. */
    public static ParameterValues bind(Map<String, Type> declared, Map<String, ? extends @Nullable Object> values) {
        for (String name : values.keySet()) {
            if (name == null || !declared.containsKey(name)) {
                throw invalid("there is no parameter :" + name + "; the parameters are " + declared.keySet());
            }
        }
        Map<String, ParameterValues.Given> given = new HashMap<>();
        declared.forEach((name, type) -> {
            if (!values.containsKey(name)) {
                throw invalid("the parameter :" + name + " needs a value of " + type);
            }
            try {
                given.put(name, new ParameterValues.Given(new Literal(type, values.get(name)).value()));
            } catch (QueryException e) {
                throw new QueryException(e.category(), "the parameter :" + name + ": " + e.getMessage(), e);
            }
        });
        return (name, type) -> Optional.ofNullable(type.equals(declared.get(name)) ? given.get(name) : null);
    }

    private static QueryException invalid(String message) {
        return new QueryException(ErrorCategory.INVALID_VALUE, message);
    }
}
