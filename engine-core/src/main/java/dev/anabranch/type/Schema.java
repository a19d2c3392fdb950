package dev.anabranch.type;

import dev.anabranch.error.QueryException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable list of columns with distinct names. */
public final class Schema {
    private final List<Column> columns;
    private final Map<String, Integer> indexes;

    private final ParameterValues parameters;

    private Schema(List<Column> columns, ParameterValues parameters) {
        this.parameters = parameters;
        this.columns = List.copyOf(columns);
        indexes = new LinkedHashMap<>();
        for (Column column : columns) {
            if (indexes.putIfAbsent(column.name(), indexes.size()) != null) {
                throw QueryException.invalidPlan("two columns are named \"" + column.name() + "\"; rename one");
            }
        }
    }

    public static Schema of(Column... columns) {
        return of(List.of(columns));
    }

    public static Schema of(List<Column> columns) {
        return new Schema(columns, ParameterValues.UNKNOWN);
    }

    private Schema(Schema original, ParameterValues parameters) {
        columns = original.columns;
        indexes = original.indexes;
        this.parameters = parameters;
    }

    /** The same columns, as seen by one query. Schemas derived from the result keep the values; equality ignores them. */
    public Schema withParameters(ParameterValues values) {
        return new Schema(this, values);
    }

    /** What parameters stand for in expressions over these columns. */
    public ParameterValues parameters() {
        return parameters;
    }

    public int size() {
        return columns.size();
    }

    public List<Column> columns() {
        return columns;
    }

    public List<String> names() {
        return List.copyOf(indexes.keySet());
    }

    public List<Type> types() {
        return columns.stream().map(Column::type).toList();
    }

    public Column column(int index) {
        return columns.get(index);
    }

    public Column column(String name) {
        return columns.get(indexOf(name));
    }

    public boolean contains(String name) {
        return indexes.containsKey(name);
    }

    /** The position of a column. A wrong name is refused with a list of the right ones. */
    public int indexOf(String name) {
        Integer index = indexes.get(name);
        if (index == null) {
            throw QueryException.invalidPlan("there is no column \"" + name + "\"; the columns are " + names());
        }
        return index;
    }

    public int[] indexesOf(List<String> names) {
        return names.stream().mapToInt(this::indexOf).toArray();
    }

    /** The columns that have one of these names, in this schema's order. */
    public Schema retain(Set<String> names) {
        return new Schema(columns.stream().filter(c -> names.contains(c.name())).toList(), parameters);
    }

    /** These columns followed by more. */
    public Schema plus(List<Column> more) {
        return new Schema(Stream.concat(columns.stream(), more.stream()).toList(), parameters);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Schema schema && columns.equals(schema.columns);
    }

    @Override
    public int hashCode() {
        return columns.hashCode();
    }

    @Override
    public String toString() {
        return columns.toString();
    }
}
