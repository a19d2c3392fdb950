package dev.anabranch.vector;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Schema;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One row of a result. It owns its values, so it may be kept. */
public final class Row {
    private final Schema schema;
    private final @Nullable Object[] values;

    /** Copies one row of a batch. */
    public Row(Schema schema, Batch batch, int row) {
        this.schema = schema;
        values = new Object[schema.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = batch.column(i).get(row);
        }
    }

    public Schema schema() {
        return schema;
    }

    /** The value as the Java object that {@code docs/types.md} lists for its type, or null. */
    public @Nullable Object get(int column) {
        return values[column];
    }

    public @Nullable Object get(String column) {
        return values[schema.indexOf(column)];
    }

    /** The value as an instance of a class, or null. */
    public <T> @Nullable T get(String column, Class<T> javaClass) {
        Object value = get(column);
        if (value != null && !javaClass.isInstance(value)) {
            throw new QueryException(
                    ErrorCategory.INVALID_VALUE,
                    "column " + schema.column(column) + " gives a "
                            + value.getClass().getSimpleName() + ", not a " + javaClass.getSimpleName());
        }
        return javaClass.cast(value);
    }

    public boolean isNull(String column) {
        return get(column) == null;
    }

    /** An INT or BIGINT that is not NULL. */
    public long getLong(String column) {
        return get(column) instanceof Integer narrow ? narrow : required(column, Long.class);
    }

    /** Any number that is not NULL, as the nearest double. */
    public double getDouble(String column) {
        return required(column, Number.class).doubleValue();
    }

    public @Nullable String getString(String column) {
        return get(column, String.class);
    }

    public @Nullable BigDecimal getDecimal(String column) {
        return get(column, BigDecimal.class);
    }

    public List<@Nullable Object> values() {
        return Collections.<@Nullable Object>unmodifiableList(Arrays.<@Nullable Object>asList(values));
    }

    private <T> T required(String column, Class<T> javaClass) {
        T value = get(column, javaClass);
        if (value == null) {
            throw new QueryException(
                    ErrorCategory.INVALID_VALUE, "column \"" + column + "\" is NULL; ask isNull first");
        }
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row && schema.equals(row.schema) && Arrays.deepEquals(values, row.values);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(values);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (Object value : values) {
            text.add(JavaValues.format(value));
        }
        return text.toString();
    }
}
