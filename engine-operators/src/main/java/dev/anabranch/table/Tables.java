package dev.anabranch.table;

import dev.anabranch.convert.JavaColumns;
import dev.anabranch.convert.RecordClass;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.RowWriter;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link MemoryTable} from a copy of Java objects. A primitive gives a NOT NULL column, an enum gives its names
 * as text, and a {@code BigDecimal} gives a DECIMAL with just the digits that the values need.
 *
 * <pre>{@code
 * record Sale(String region, long cents) {}
 * MemoryTable sales = Tables.of(List.of(new Sale("north", 950), new Sale("south", 120)));
 * MemoryTable same = Tables.ofArrays(List.of("region", "cents"), new String[] {"north", "south"}, new long[] {950, 120});
 * }</pre>
 */
public final class Tables {
    private Tables() {}

    /** A table with a column for each component of the records, of which there must be at least one. */
    public static MemoryTable of(Collection<? extends Record> records) {
        if (records.isEmpty()) {
            throw new QueryException(
                    ErrorCategory.INVALID_VALUE, "an empty list does not tell its columns; name its record class too");
        }
        return ofClass(records.iterator().next().getClass(), records);
    }

    /** A table with a column for each component of a record class, after which it is named. */
    public static <R extends Record> MemoryTable of(Class<R> type, Collection<? extends R> records) {
        return ofClass(type, records);
    }

    private static MemoryTable ofClass(Class<?> type, Collection<?> records) {
        RecordClass<?> recordClass = new RecordClass<>(type);
        MemoryTable.Builder table = MemoryTable.builder(type.getSimpleName(), recordClass.schemaFor(records));
        for (Object record : records) {
            table.addRow(recordClass.valuesOf(record));
        }
        return table.build();
    }

    /** A table with a column for each name, from as many arrays of one length, such as a {@code long[]} or {@code String[]}. */
    public static MemoryTable ofArrays(List<String> names, Object... arrays) {
        if (arrays.length != names.size()
                || !Stream.of(arrays)
                        .allMatch(each -> each != null && each.getClass().isArray())) {
            throw new QueryException(ErrorCategory.INVALID_VALUE, "the columns " + names + " need one array each");
        }
        List<Integer> lengths = Stream.of(arrays).map(Array::getLength).toList();
        if (Set.copyOf(lengths).size() > 1) {
            throw new QueryException(
                    ErrorCategory.INVALID_VALUE, "the arrays for " + names + " differ in length: " + lengths);
        }
        List<Column> columns = new ArrayList<>();
        for (Object array : arrays) {
            columns.add(JavaColumns.of(
                    names.get(columns.size()),
                    array.getClass().getComponentType(),
                    () -> Arrays.<@Nullable Object>stream((Object[]) array)));
        }
        MemoryTable.Builder table = MemoryTable.builder("arrays", Schema.of(columns));
        for (int i = 0; arrays.length > 0 && i < lengths.get(0); i++) {
            int index = i;
            table.add(row -> {
                for (int column = 0; column < arrays.length; column++) {
                    copy(arrays[column], index, row, column);
                }
            });
        }
        return table.build();
    }

    private static void copy(Object array, int index, RowWriter row, int column) {
        switch (array) {
            case long[] longs -> row.setLong(column, longs[index]);
            case int[] ints -> row.setLong(column, ints[index]);
            case double[] doubles -> row.setDouble(column, doubles[index]);
            default ->
                row.set(
                        column,
                        JavaColumns.toColumn(
                                array instanceof Object[] objects ? objects[index] : Array.get(array, index)));
        }
    }
}
