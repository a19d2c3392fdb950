package dev.anabranch.convert;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Row;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.agrona.LangUtil;
import org.jspecify.annotations.Nullable;

/** Takes the records of one class apart into rows, and puts them together again. Immutable. */
public final class RecordClass<R> {
    private final Class<R> type;
    private final List<RecordComponent> components;
    private final List<Method> accessors;

    public RecordClass(Class<R> type) {
        if (!type.isRecord()) {
            throw invalid(type.getName() + " is not a record class");
        }
        this.type = type;
        components = List.of(type.getRecordComponents());
        accessors = components.stream().map(each -> opened(each.getAccessor())).toList();
    }

    /** A column for each component, of which a decimal one has just the digits that these records need. */
    public Schema schemaFor(Collection<?> records) {
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < components.size(); i++) {
            Method accessor = accessors.get(i);
            columns.add(JavaColumns.of(
                    components.get(i).getName(),
                    components.get(i).getType(),
                    () -> records.stream().<@Nullable Object>map(each -> read(accessor, each))));
        }
        return Schema.of(columns);
    }

    /** The components of a record, as the Java values of their columns. */
    public @Nullable Object[] valuesOf(Object record) {
        @Nullable Object[] values = new Object[accessors.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = JavaColumns.toColumn(read(accessors.get(i), record));
        }
        return values;
    }

    /** Makes records from rows of this schema. A component takes the column of its name, and other columns are ignored. */
    public Function<Row, R> readerOf(Schema schema) {
        int[] columns = components.stream()
                .mapToInt(each -> columnFor(each.getName(), schema))
                .toArray();
        Class<?>[] classes = components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new);
        List<UnaryOperator<@Nullable Object>> converters = new ArrayList<>();
        for (int i = 0; i < columns.length; i++) {
            converters.add(JavaColumns.fromColumn(
                    schema.column(columns[i]),
                    classes[i],
                    type.getSimpleName() + "." + components.get(i).getName()));
        }
        Constructor<R> constructor = opened(unwrapping(() -> type.getDeclaredConstructor(classes)));
        return row -> {
            @Nullable Object[] arguments = new Object[columns.length];
            for (int i = 0; i < columns.length; i++) {
                arguments[i] = converters.get(i).apply(row.get(columns[i]));
            }
            return unwrapping(() -> constructor.newInstance(arguments));
        };
    }

    /** Without an exact match, {@code customerId} takes {@code customer_id} or {@code CUSTOMER_ID}. */
    private int columnFor(String component, Schema schema) {
        List<String> matches = schema.contains(component)
                ? List.of(component)
                : schema.names().stream()
                        .filter(name -> name.replace("_", "").equalsIgnoreCase(component.replace("_", "")))
                        .toList();
        if (matches.size() != 1) {
            throw invalid(type.getSimpleName() + "." + component
                    + (matches.isEmpty() ? " has no column among " + schema.names() : " could be any of " + matches));
        }
        return schema.indexOf(matches.get(0));
    }

    private <T extends AccessibleObject> T opened(T member) {
        if (!member.trySetAccessible()) {
            throw invalid("the record " + type.getName() + " is out of reach; add \"opens " + type.getPackageName()
                    + " to dev.anabranch;\" to its module");
        }
        return member;
    }

    private @Nullable Object read(Method accessor, Object record) {
        if (!type.isInstance(record)) {
            throw invalid("among records of " + type.getSimpleName() + " there is " + record);
        }
        return RecordClass.<@Nullable Object>unwrapping(() -> accessor.invoke(record));
    }

    /** What a record's own code throws reaches the caller as itself. */
    private static <T extends @Nullable Object> T unwrapping(Reflective<T> call) {
        try {
            return call.get();
        } catch (ReflectiveOperationException e) {
            if (e instanceof InvocationTargetException wrapper) {
                LangUtil.rethrowUnchecked(wrapper.getTargetException());
            }
            throw new LinkageError("a record lacks its own constructor or accessor", e);
        }
    }

    private static QueryException invalid(String message) {
        return new QueryException(ErrorCategory.INVALID_VALUE, message);
    }

    private interface Reflective<T extends @Nullable Object> {
        T get() throws ReflectiveOperationException;
    }
}
