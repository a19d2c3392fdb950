package dev.anabranch.testing;

import dev.anabranch.sample.ValueGenerator;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded values of the types that tests cover, and the order that the manual gives them. */
public final class RandomValues extends ValueGenerator {
    public static final List<Type> TYPES = List.of(
            Type.BOOLEAN,
            Type.INT,
            Type.BIGINT,
            Type.DOUBLE,
            Type.decimal(4, 2),
            Type.decimal(18, 0),
            Type.decimal(18, 9),
            Type.decimal(19, 3),
            Type.decimal(38, 0),
            Type.decimal(38, 10),
            Type.decimal(38, 38),
            Type.DATE,
            Type.TIMESTAMP,
            Type.VARCHAR,
            Type.VARBINARY);

    /** A nullable column of each type. */
    public static final Schema SCHEMA = Schema.of(IntStream.range(0, TYPES.size())
            .mapToObj(i -> Column.nullable("c" + i, TYPES.get(i)))
            .toList());

    public static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

    public RandomValues(Random random) {
        super(random);
    }

    public static BigDecimal exact(Object number) {
        return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(((Number) number).longValue());
    }

    /** Compares values that are not NULL and have a common type. */
    public static int compare(Object a, Object b) {
        if (a instanceof Boolean truth) {
            return truth.compareTo((Boolean) b);
        } else if (a instanceof String text) {
            return Arrays.compare(
                    text.codePoints().toArray(), ((String) b).codePoints().toArray());
        } else if (a instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes).compareTo(HexFormat.of().formatHex((byte[]) b));
        } else if (a instanceof Double || b instanceof Double) {
            double left = ((Number) a).doubleValue();
            double right = ((Number) b).doubleValue();
            return left == right ? 0 : Double.compare(left, right);
        }
        return a instanceof Number ? exact(a).compareTo(exact(b)) : time(a).compareTo(time(b));
    }

    public static LocalDateTime time(Object value) {
        return value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
    }

    public static Comparator<List<Object>> order(Schema schema, List<SortKey> keys) {
        return keys.stream()
                .map(key -> order(schema.indexOf(key.column()), key))
                .reduce(Comparator::thenComparing)
                .orElseThrow();
    }

    private static Comparator<List<Object>> order(int column, SortKey key) {
        Comparator<Object> ascending = RandomValues::compare;
        Comparator<Object> values = key.descending() ? ascending.reversed() : ascending;
        return Comparator.comparing(
                row -> row.get(column),
                key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
}
