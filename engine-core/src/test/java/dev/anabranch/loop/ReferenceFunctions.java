package dev.anabranch.loop;

import static dev.anabranch.testing.RandomValues.compare;
import static dev.anabranch.testing.RandomValues.time;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.expression.DateField;
import dev.anabranch.expression.Operation;
import dev.anabranch.term.Exponentials;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The scalar functions on Java objects, as the manual describes them. */
final class ReferenceFunctions {
    private final Reference reference;

    ReferenceFunctions(Reference reference) {
        this.reference = reference;
    }

    Object apply(Operation operation, Type type, List<Object> given) {
        List<Object> values = switch (operation) {
            case NULL_IF, GREATEST, LEAST ->
                given.stream().map(each -> reference.convert(each, type)).toList();
            case DATE_ADD, DATE_DIFF ->
                given.stream()
                        .map(each -> each instanceof LocalDate && isWithinDay(given.get(0))
                                ? reference.convert(each, Type.TIMESTAMP)
                                : each)
                        .toList();
            default -> given;
        };
        if (values.stream().anyMatch(Reference.FAILED::equals)) {
            return Reference.FAILED;
        }
        List<Object> present = values.stream().filter(Objects::nonNull).toList();
        boolean complete = present.size() == values.size();
        return switch (operation) {
            case NULL_IF -> complete && compare(values.get(0), values.get(1)) == 0 ? null : values.get(0);
            case IS_DISTINCT_FROM -> complete ? compare(values.get(0), values.get(1)) != 0 : !present.isEmpty();
            case GREATEST -> present.stream().max(RandomValues::compare).orElse(null);
            case LEAST -> present.stream().min(RandomValues::compare).orElse(null);
            case CONCAT -> present.stream().map(Object::toString).collect(Collectors.joining());
            case EXTRACT, DATE_TRUNC, DATE_ADD, DATE_DIFF -> complete ? onTime(operation, type, values) : null;
            default ->
                !complete
                        ? null
                        : values.get(0) instanceof Number
                                ? onNumber(operation, type, values)
                                : onText(operation, values);
        };
    }

    private static boolean isWithinDay(Object unit) {
        return DateField.valueOf((String) unit).compareTo(DateField.DAY) > 0;
    }

    private static Object onText(Operation operation, List<Object> values) {
        if (values.get(0) instanceof byte[] bytes) {
            return (long) bytes.length;
        }
        String text = (String) values.get(0);
        String other = values.size() > 1 ? values.get(1).toString() : "";
        long length = text.codePoints().count();
        double number = values.size() > 1 && values.get(1) instanceof Number count ? count.doubleValue() : 0;
        return switch (operation) {
            case LIKE -> like(text, other, values.size() > 2 ? ((String) values.get(2)).charAt(0) : -1);
            case APPEND -> text + other;
            case LENGTH -> length;
            case UPPER -> text.toUpperCase(Locale.ROOT);
            case LOWER -> text.toLowerCase(Locale.ROOT);
            case LEFT -> kept(text, i -> i < (number < 0 ? (double) length + number : number));
            case RIGHT -> kept(text, i -> i >= (number < 0 ? -number : (double) length - number));
            case SUBSTRING -> {
                BigDecimal anchor = new BigDecimal(other).add(BigDecimal.valueOf(number < 0 ? length : -1));
                BigDecimal end =
                        anchor.add(values.size() > 2 ? RandomValues.exact(values.get(2)) : new BigDecimal("1e30"));
                yield kept(text, i -> compare(i, anchor.min(end)) >= 0 && compare(i, anchor.max(end)) < 0);
            }
            case TRIM, LTRIM, RTRIM -> {
                String any = other.codePoints()
                        .mapToObj(c -> "\\x{%x}".formatted(c))
                        .collect(Collectors.joining("", "[ ", "]+"));
                String rest = operation == Operation.RTRIM ? text : text.replaceFirst("\\A" + any, "");
                yield operation == Operation.LTRIM ? rest : rest.replaceFirst(any + "\\z", "");
            }
            case REPLACE -> other.isEmpty() ? text : text.replace(other, (String) values.get(2));
            case POSITION -> other.contains(text) ? other.codePointCount(0, other.indexOf(text)) + 1L : 0L;
            case STARTS_WITH -> text.startsWith(other);
            case ENDS_WITH -> text.endsWith(other);
            default -> text.contains(other);
        };
    }

    static boolean like(String text, String pattern, int escape) {
        StringBuilder regex = new StringBuilder();
        for (Iterator<Integer> rest = pattern.codePoints().iterator(); rest.hasNext(); ) {
            int next = rest.next();
            regex.append(
                    next == '%'
                            ? ".*"
                            : next == '_'
                                    ? "."
                                    : "\\x{%x}"
                                            .formatted(
                                                    next == escape ? rest.next().intValue() : next));
        }
        return Pattern.compile(regex.toString(), Pattern.DOTALL).matcher(text).matches();
    }

    private static String kept(String text, IntPredicate test) {
        int[] all = text.codePoints().toArray();
        return IntStream.range(0, all.length)
                .filter(test)
                .mapToObj(i -> Character.toString(all[i]))
                .collect(Collectors.joining());
    }

    private Object onNumber(Operation operation, Type type, List<Object> values) {
        double real = ((Number) values.get(0)).doubleValue();
        RoundingMode mode = switch (operation) {
            case FLOOR -> RoundingMode.FLOOR;
            case CEIL -> RoundingMode.CEILING;
            case TRUNCATE -> RoundingMode.DOWN;
            default -> RoundingMode.HALF_UP;
        };
        return switch (operation) {
            case SIGN -> (int) Math.signum(real);
            case SQRT -> Math.sqrt(real);
            case EXP -> Exponentials.exp(real);
            case LN -> Exponentials.ln(real);
            case POWER -> Math.pow(real, ((Number) values.get(1)).doubleValue());
            case ABS ->
                type.isDouble()
                        ? Math.abs(real)
                        : reference.fit(RandomValues.exact(values.get(0)).abs(), type);
            default ->
                type.isDouble()
                        ? (Object)
                                (Double.isFinite(real)
                                        ? Math.copySign(
                                                new BigDecimal(real)
                                                        .setScale(0, mode)
                                                        .doubleValue(),
                                                real)
                                        : real)
                        : reference.convert(
                                RandomValues.exact(values.get(0))
                                        .setScale(values.size() > 1 ? (Integer) values.get(1) : 0, mode),
                                type);
        };
    }

    private Object onTime(Operation operation, Type type, List<Object> values) {
        DateField field = DateField.valueOf((String) values.get(0));
        LocalDateTime time = time(values.getLast());
        if (operation == Operation.EXTRACT) {
            return (long) extract(field, time);
        }
        ChronoUnit unit = switch (field) {
            case QUARTER -> ChronoUnit.MONTHS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            default -> ChronoUnit.valueOf(field + "S");
        };
        int step = field == DateField.QUARTER ? 3 : 1;
        try {
            if (operation == Operation.DATE_DIFF) {
                DateField grain = field == DateField.WEEK ? DateField.DAY : field;
                LocalDateTime from = startOf(grain, unit, time(values.get(1)));
                LocalDateTime to = startOf(grain, unit, time);
                return field == DateField.MICROSECOND
                        ? RandomForms.digits(to)
                                .subtract(RandomForms.digits(from))
                                .longValueExact()
                        : unit.between(from, to) / step;
            }
            LocalDateTime result = operation == Operation.DATE_TRUNC
                    ? startOf(field, unit, time)
                    : time.plus(Math.multiplyExact(((Number) values.get(1)).longValue(), step), unit);
            return type.equals(Type.DATE)
                    ? reference.fit(BigDecimal.valueOf(result.toLocalDate().toEpochDay()), type)
                    : reference.convert(result, type);
        } catch (ArithmeticException | DateTimeException e) {
            return reference.fail(ErrorCategory.OVERFLOW);
        }
    }

    private static LocalDateTime startOf(DateField field, ChronoUnit unit, LocalDateTime time) {
        LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
        return switch (field) {
            case YEAR -> day.withDayOfYear(1);
            case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case MONTH -> day.withDayOfMonth(1);
            case WEEK -> day.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
            case DAY -> day;
            default -> time.truncatedTo(unit);
        };
    }

    private static int extract(DateField field, LocalDateTime time) {
        int micros = time.getSecond() * 1_000_000 + time.getNano() / 1000;
        return switch (field) {
            case YEAR -> time.getYear();
            case QUARTER -> time.get(IsoFields.QUARTER_OF_YEAR);
            case MONTH -> time.getMonthValue();
            case WEEK -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case DAY -> time.getDayOfMonth();
            case HOUR -> time.getHour();
            case MINUTE -> time.getMinute();
            case SECOND -> time.getSecond();
            case MILLISECOND -> micros / 1000;
            case MICROSECOND -> micros;
            case DAY_OF_WEEK -> time.getDayOfWeek().getValue() % 7;
            case ISO_DAY_OF_WEEK -> time.getDayOfWeek().getValue();
            case DAY_OF_YEAR -> time.getDayOfYear();
            case ISO_YEAR -> time.get(IsoFields.WEEK_BASED_YEAR);
        };
    }
}
