package dev.anabranch;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.join.JoinColumns;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.type.Column;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The pairs of columns that a join compares for equality. Immutable. */
public final class JoinKeys {
    final List<String> left;
    final List<String> right;

    private JoinKeys(List<String> left, List<String> right) {
        this.left = left;
        this.right = right;
    }

    /** A column of the left input and one of the right. If their names are the same, the output has it once. */
    public static JoinKeys on(String left, String right) {
        return new JoinKeys(List.of(left), List.of(right));
    }

    /** These keys and one more pair. */
    public JoinKeys and(String leftColumn, String rightColumn) {
        return new JoinKeys(
                Stream.concat(left.stream(), Stream.of(leftColumn)).toList(),
                Stream.concat(right.stream(), Stream.of(rightColumn)).toList());
    }

    /** Joins two plans. Keys whose bits would not compare are cast in extra columns, which are dropped again. */
    Plan join(Plan leftInput, Plan rightInput, Function<JoinColumns, OperatorDefinition> method) {
        List<Type> commonTypes = new ArrayList<>();
        boolean needsCasts = false;
        for (int i = 0; i < left.size(); i++) {
            Column a = leftInput.schema().column(left.get(i));
            Column b = rightInput.schema().column(right.get(i));
            commonTypes.add(a.type()
                    .commonWith(b.type())
                    .orElseThrow(() -> QueryException.invalidPlan(
                            "cannot join " + a + " to " + b + ": they have no common type")));
            needsCasts |= !a.type().isStoredLike(b.type());
        }
        Plan direct = leftInput.apply(method.apply(new JoinColumns(left, right, null)), rightInput);
        if (!needsCasts) {
            return direct;
        }
        List<String> output = direct.schema().names();
        List<String> keys = new ArrayList<>();
        for (int i = 1; keys.size() < left.size(); i++) {
            if (!output.contains("key " + i)) {
                keys.add("key " + i);
            }
        }
        int leftCount = leftInput.schema().size();
        Plan castLeft = withKeys(leftInput, output.subList(0, leftCount), left, commonTypes, keys);
        Plan castRight = withKeys(rightInput, output.subList(leftCount, output.size()), right, commonTypes, keys);
        return castLeft.apply(method.apply(new JoinColumns(keys, keys, null)), castRight)
                .select(output.toArray(String[]::new));
    }

    private static Plan withKeys(
            Plan input, List<String> kept, List<String> keys, List<Type> types, List<String> names) {
        List<NamedExpression> columns = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            columns.add(
                    castKey(input.schema().column(keys.get(i)), types.get(i)).as(names.get(i)));
        }
        kept.forEach(name -> columns.add(Expressions.col(name)));
        return input.select(columns.toArray(NamedExpression[]::new));
    }

    /** A key that the common type cannot hold equals no key of the other input, so it becomes NULL, not an error. */
    private static Expression castKey(Column column, Type common) {
        Expression key = Expressions.col(column.name());
        Type type = column.type();
        int wholeDigits = common.precision() - common.scale();
        if (type.isStoredLike(common)) {
            return key;
        } else if (common.isExact() && type.precision() - type.scale() > wholeDigits) {
            BigDecimal most = BigDecimal.TEN.pow(wholeDigits).subtract(BigDecimal.valueOf(1, type.scale()));
            return Expressions.when(key.between(most.negate(), most), key.cast(common))
                    .end();
        } else if (type.equals(Type.DATE)) {
            long days = Long.MAX_VALUE / JavaValues.MICROS_PER_DAY;
            Expression fits = key.between(LocalDate.ofEpochDay(-days), LocalDate.ofEpochDay(days));
            return Expressions.when(fits, key.cast(common)).end();
        }
        return key.cast(common);
    }
}
