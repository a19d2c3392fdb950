package dev.anabranch;

import static dev.anabranch.expression.Expressions.col;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.join.JoinSpec;
import dev.anabranch.join.SpareNames;
import dev.anabranch.type.Column;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys of one join as further columns of its inputs, with names of their own and bits that compare. */
final class WorkingKeys {
    final List<NamedExpression> left = new ArrayList<>();
    final List<NamedExpression> right = new ArrayList<>();
    final List<JoinSpec.Key> keys = new ArrayList<>();
    private final SpareNames names;

    WorkingKeys(SpareNames names) {
        this.names = names;
    }

    static Type commonType(Column a, Column b) {
        return a.type()
                .commonWith(b.type())
                .orElseThrow(() ->
                        QueryException.invalidPlan("cannot join " + a + " to " + b + ": they have no common type"));
    }

    String spareName(String like) {
        return names.like(like);
    }

    /**
     * A value that the common type cannot hold equals none of the other input. It is no error, and must not pass for
     * NULL, so a second key tells it from the zero that stands in for it.
     */
    void add(Column a, Column b, boolean isNullSafe) {
        Type common = commonType(a, b);
        Expression aFits = a.type().isStoredLike(common) ? null : fits(a, common);
        Expression bFits = b.type().isStoredLike(common) ? null : fits(b, common);
        add(a, cast(a, common, aFits), b, cast(b, common, bFits), isNullSafe);
        if (aFits != null || bFits != null) {
            add(a, aFits == null ? trueOrNull(a) : aFits, b, bFits == null ? trueOrNull(b) : bFits, isNullSafe);
        }
    }

    private void add(Column a, Expression aValue, Column b, Expression bValue, boolean isNullSafe) {
        JoinSpec.Key key = new JoinSpec.Key(names.like(a.name()), names.like(b.name()), isNullSafe);
        left.add(aValue.as(key.left()));
        right.add(bValue.as(key.right()));
        keys.add(key);
    }

    /** A left key as an index wants it: NULL, which finds nothing, if it is out of the range of the index's type. */
    void addLookup(Column a, Column indexKey) {
        Type wanted = indexKey.type();
        if (!commonType(a, indexKey).isStoredLike(wanted)) {
            throw QueryException.invalidPlan(
                    "cannot look up " + a + " in " + indexKey + " without rounding; cast it first");
        }
        Expression key = col(a.name());
        Expression value = a.type().equals(wanted) ? key : key.cast(wanted);
        Expression fits = fits(a, wanted);
        String name = a.type().equals(wanted) ? a.name() : names.like(a.name());
        if (!name.equals(a.name())) {
            left.add((fits == null ? value : Expressions.when(fits, value).end()).as(name));
        }
        keys.add(new JoinSpec.Key(name, indexKey.name(), false));
    }

    private static Expression trueOrNull(Column column) {
        return Expressions.when(col(column.name()).isNotNull(), true).end();
    }

    private static Expression cast(Column column, Type common, @Nullable Expression fits) {
        Expression key = col(column.name());
        if (fits == null) {
            return column.type().isStoredLike(common) ? key : key.cast(common);
        }
        Expression zero =
                Expressions.lit(common.isExact() ? (Object) 0 : LocalDate.EPOCH).cast(common);
        return Expressions.when(fits, key.cast(common)).when(fits.not(), zero).end();
    }

    /** Whether a value is within the range of a type; null if all are. */
    private static @Nullable Expression fits(Column column, Type target) {
        Expression key = col(column.name());
        Type type = column.type();
        if (type.isExact() && target.isExact()) {
            BigDecimal[] range = rangeOf(target, type.scale());
            BigDecimal[] own = rangeOf(type, type.scale());
            return own[1].compareTo(range[1]) > 0 ? key.between(range[0], range[1]) : null;
        } else if (type.equals(Type.DATE) && !target.equals(Type.DATE)) {
            long days = Long.MAX_VALUE / JavaValues.MICROS_PER_DAY;
            return key.between(LocalDate.ofEpochDay(-days), LocalDate.ofEpochDay(days));
        }
        return null;
    }

    /** The least and the greatest value of an exact type that have no more than this scale. */
    private static BigDecimal[] rangeOf(Type type, int scale) {
        if (type.equals(Type.INT)) {
            return new BigDecimal[] {BigDecimal.valueOf(Integer.MIN_VALUE), BigDecimal.valueOf(Integer.MAX_VALUE)};
        } else if (type.equals(Type.BIGINT)) {
            return new BigDecimal[] {BigDecimal.valueOf(Long.MIN_VALUE), BigDecimal.valueOf(Long.MAX_VALUE)};
        }
        BigDecimal most = BigDecimal.TEN.pow(type.precision() - type.scale()).subtract(BigDecimal.valueOf(1, scale));
        return new BigDecimal[] {most.negate(), most};
    }
}
