package dev.anabranch.calcite.translate;

import dev.anabranch.Plan;
import dev.anabranch.expression.ColumnRef;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.NamedExpression;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Hands out column names that differ from each other. Calcite counts fields, and lets their names repeat. */
final class Names {
    private final Set<String> taken;
    private final Map<String, Integer> repeats = new HashMap<>();

    Names(Collection<String> taken) {
        this.taken = new HashSet<>(taken);
    }

    static List<String> distinct(List<String> wanted) {
        return wanted.stream().map(new Names(List.of())::like).toList();
    }

    /** The plan with these names for its columns. */
    static Plan rename(Plan plan, List<String> names) {
        List<String> old = plan.schema().names();
        return old.equals(names)
                ? plan
                : select(plan, old.stream().<Expression>map(Expressions::col).toList(), names);
    }

    static Plan select(Plan plan, List<Expression> values, List<String> names) {
        NamedExpression[] columns = new NamedExpression[values.size()];
        boolean isSame = columns.length == plan.schema().size();
        for (int i = 0; i < columns.length; i++) {
            ColumnRef same = Expressions.col(names.get(i));
            columns[i] = values.get(i).equals(same) ? same : values.get(i).as(names.get(i));
            isSame = isSame && values.get(i).equals(same) && plan.schema().indexOf(names.get(i)) == i;
        }
        return isSame ? plan : plan.select(columns);
    }

    String like(String wanted) {
        String name = wanted;
        while (!taken.add(name)) {
            name = wanted + "_" + repeats.merge(wanted, 1, Integer::sum);
        }
        return name;
    }
}
