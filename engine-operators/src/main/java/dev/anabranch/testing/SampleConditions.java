package dev.anabranch.testing;

import static dev.anabranch.expression.Expressions.lit;

import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Literal;
import dev.anabranch.sample.ValueGenerator;
import dev.anabranch.type.Column;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Conditions on one column that are likely to catch a source at the edges of its ranges. */
final class SampleConditions {
    private SampleConditions() {}

    /** Every comparison, either way round, with the column's own values, with others of its type, and with NULL. */
    static List<Expression> on(Expression column, Rows values, ValueGenerator dice) {
        Column described = values.schema().column(0);
        Type type = described.type();
        List<Object> present = values.sortedBy(List.of(SortKey.asc(described.name()))).values().stream()
                .flatMap(row -> Stream.ofNullable(row.get(0)))
                .toList();
        List<Expression> literals = new ArrayList<>();
        if (!present.isEmpty()) {
            Object some = dice.pick(present);
            Stream.of(present.get(0), some, present.getLast()).forEach(value -> literals.add(new Literal(type, value)));
            // A literal need not have its column's type.
            if (type.isInteger()) {
                literals.add(lit(BigDecimal.valueOf(((Number) some).longValue()).add(new BigDecimal("0.5"))));
            }
        }
        literals.add(new Literal(type, dice.value(type, 7)));
        literals.add(new Literal(type, null));
        if (type.isInteger()) {
            Stream.of(1, Long.MIN_VALUE, Long.MAX_VALUE).forEach(value -> literals.add(lit(value)));
        }

        List<Expression> conditions = new ArrayList<>(List.of(column.isNull(), column.isNotNull()));
        for (Expression literal : literals) {
            conditions.addAll(List.of(
                    column.eq(literal),
                    column.ne(literal),
                    column.lt(literal),
                    column.le(literal),
                    column.gt(literal),
                    column.ge(literal),
                    literal.lt(column),
                    column.in(literal, literals.get(0))));
        }
        return conditions;
    }
}
