package dev.anabranch.calcite.translate;

import dev.anabranch.expression.DateField;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.Literal;
import java.time.LocalDate;
import java.util.Map;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Translates the functions of dates and timestamps. An interval is a number of months or of milliseconds. */
final class TimeFunctions {
    private static final Map<TimeUnitRange, DateField> UNITS = Map.of(
            TimeUnitRange.YEAR, DateField.YEAR,
            TimeUnitRange.QUARTER, DateField.QUARTER,
            TimeUnitRange.MONTH, DateField.MONTH,
            TimeUnitRange.DAY, DateField.DAY,
            TimeUnitRange.HOUR, DateField.HOUR,
            TimeUnitRange.MINUTE, DateField.MINUTE,
            TimeUnitRange.SECOND, DateField.SECOND);
    private static final Map<TimeUnitRange, DateField> OTHER_FIELDS = Map.of(
            TimeUnitRange.WEEK, DateField.WEEK,
            TimeUnitRange.DOW, DateField.DAY_OF_WEEK,
            TimeUnitRange.ISODOW, DateField.ISO_DAY_OF_WEEK,
            TimeUnitRange.DOY, DateField.DAY_OF_YEAR,
            TimeUnitRange.ISOYEAR, DateField.ISO_YEAR);

    private TimeFunctions() {}

    static @Nullable Expression translate(RexCall call, Scalars scalars) {
        if (call.getOperands().size() != 2) {
            return null;
        }
        RexNode first = call.getOperands().get(0);
        RexNode second = call.getOperands().get(1);
        if (call.getKind() == SqlKind.EXTRACT && SqlTypes.isDateOrTimestamp(second.getType())) {
            TimeUnitRange unit = unitOf(first);
            DateField field = unit == null ? null : UNITS.getOrDefault(unit, OTHER_FIELDS.get(unit));
            if (field == null) {
                return null;
            }
            Expression value = Expressions.extract(field, scalars.translate(second));
            return field == DateField.DAY_OF_WEEK ? value.plus(1) : value;
        } else if (!SqlTypes.isDateOrTimestamp(first.getType()) || !SqlTypes.isDateOrTimestamp(call.getType())) {
            return null;
        }
        return switch (call.getKind()) {
            case PLUS, MINUS -> SqlTypeUtil.isInterval(second.getType()) ? shift(call, scalars) : null;
            case FLOOR -> {
                TimeUnitRange unit = unitOf(second);
                DateField field = unit == null ? null : UNITS.get(unit);
                yield field == null ? null : Expressions.dateTrunc(field, scalars.translateAs(first, call.getType()));
            }
            default -> null;
        };
    }

    private static @Nullable TimeUnitRange unitOf(RexNode node) {
        return node instanceof RexLiteral literal && literal.getValue() instanceof TimeUnitRange unit ? unit : null;
    }

    private static Expression shift(RexCall call, Scalars scalars) {
        Expression time = scalars.translateAs(call.getOperands().get(0), call.getType());
        Expression amount = scalars.operand(call, 1);
        boolean isBack = call.getKind() == SqlKind.MINUS;
        boolean isMonths = call.getOperands().get(1).getType().getSqlTypeName().isYearMonth();
        boolean isDate = call.getType().getSqlTypeName() == SqlTypeName.DATE;
        if (isDate
                && time instanceof Literal start
                && start.value() instanceof LocalDate date
                && amount instanceof Literal interval
                && interval.value() instanceof Number number) {
            // A source can only skip rows by a comparison with a literal.
            long steps = isBack ? -number.longValue() : number.longValue();
            return Expressions.lit(
                    isMonths ? date.plusMonths(steps) : date.plusDays(steps / DateTimeUtils.MILLIS_PER_DAY));
        }
        amount = isBack ? amount.negate() : amount;
        if (isMonths) {
            return Expressions.dateAdd(DateField.MONTH, amount, time);
        }
        return isDate
                ? Expressions.dateAdd(DateField.DAY, amount.dividedBy(DateTimeUtils.MILLIS_PER_DAY), time)
                : Expressions.dateAdd(DateField.MILLISECOND, amount, time);
    }
}
