package dev.anabranch.convert;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Column;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Type;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which column holds the values of a Java class, and which classes can take a column's values. */
public final class JavaColumns {
    private static final Map<Class<?>, Type> TYPES = Map.of(
            Boolean.class, Type.BOOLEAN,
            Byte.class, Type.INT,
            Short.class, Type.INT,
            Integer.class, Type.INT,
            Long.class, Type.BIGINT,
            Float.class, Type.DOUBLE,
            Double.class, Type.DOUBLE,
            LocalDate.class, Type.DATE,
            LocalDateTime.class, Type.TIMESTAMP,
            byte[].class, Type.VARBINARY);

    private JavaColumns() {}

    /** The column for values of a class, NOT NULL if that is primitive. Only for decimals are the values looked at. */
    public static Column of(String name, Class<?> javaClass, Supplier<Stream<@Nullable Object>> values) {
        Type type = javaClass == BigDecimal.class
                ? decimalHolding(values.get())
                : isText(javaClass) ? Type.VARCHAR : TYPES.get(boxed(javaClass));
        if (type == null) {
            throw invalid("no column can hold " + name + ", a " + javaClass.getTypeName() + "; use a number, boolean,"
                    + " String, enum, BigDecimal, LocalDate, LocalDateTime or byte[]");
        }
        return new Column(name, type, !javaClass.isPrimitive());
    }

    private static Type decimalHolding(Stream<@Nullable Object> values) {
        return values.flatMap(Stream::ofNullable)
                .map(JavaValues::typeOf)
                .reduce(Type.decimal(1, 0), (a, b) -> a.commonWith(b).orElseThrow());
    }

    /** A value as its column takes it. */
    public static @Nullable Object toColumn(@Nullable Object value) {
        return value instanceof Enum<?> constant ? constant.name() : value;
    }

    /** Turns a column's values into those of a class, which {@code target} names in errors. It refuses what is lost. */
    static UnaryOperator<@Nullable Object> fromColumn(Column column, Class<?> javaClass, String target) {
        String problem = target + ", a " + javaClass.getSimpleName() + ", cannot take ";
        UnaryOperator<Object> convert = converter(column.type(), boxed(javaClass));
        if (convert == null) {
            throw invalid(problem + "the column " + column);
        }
        return value -> {
            if (value == null && javaClass.isPrimitive()) {
                throw invalid(problem + "a NULL of " + column.name());
            }
            try {
                return value == null ? null : convert.apply(value);
            } catch (ArithmeticException | IllegalArgumentException e) {
                throw new QueryException(ErrorCategory.INVALID_VALUE, problem + JavaValues.format(value), e);
            }
        };
    }

    private static @Nullable UnaryOperator<Object> converter(Type type, Class<?> to) {
        if (type.isExact() && to == BigDecimal.class) {
            return JavaColumns::exact;
        } else if (type.isNumeric() && to == Double.class) {
            return value -> ((Number) value).doubleValue();
        } else if (type.isNumeric() && to == Float.class) {
            return value -> ((Number) value).floatValue();
        } else if (type.isExact() && type.scale() == 0) {
            return integerConverter(to);
        } else if (type.equals(Type.VARCHAR) && to.isEnum()) {
            return value -> constant(to, (String) value);
        }
        return type.equals(to == String.class ? Type.VARCHAR : TYPES.get(to)) ? UnaryOperator.identity() : null;
    }

    private static @Nullable UnaryOperator<Object> integerConverter(Class<?> to) {
        if (to == Long.class) {
            return value ->
                    value instanceof Long ? value : (Object) exact(value).longValueExact();
        } else if (to == Integer.class) {
            return value ->
                    value instanceof Integer ? value : (Object) exact(value).intValueExact();
        } else if (to == Short.class) {
            return value -> exact(value).shortValueExact();
        }
        return to == Byte.class ? value -> exact(value).byteValueExact() : null;
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // The class is known to be an enum, but not which.
    private static Object constant(Class<?> enumClass, String name) {
        return Enum.valueOf((Class) enumClass, name);
    }

    private static BigDecimal exact(Object number) {
        return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(((Number) number).longValue());
    }

    private static boolean isText(Class<?> javaClass) {
        return javaClass == String.class || javaClass.isEnum();
    }

    private static Class<?> boxed(Class<?> javaClass) {
        return MethodType.methodType(javaClass).wrap().returnType();
    }

    private static QueryException invalid(String message) {
        return new QueryException(ErrorCategory.INVALID_VALUE, message);
    }
}
