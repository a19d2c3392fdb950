package dev.anabranch.calcite.hybrid;

import dev.anabranch.calcite.translate.Codec;
import dev.anabranch.calcite.translate.SqlTypes;
import dev.anabranch.source.Blocking;
import dev.anabranch.source.RowCursor;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.RowWriter;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.schema.Table;
import org.jspecify.annotations.Nullable;

/** The rows of one of Calcite's enumerables, as a source of one split. */
final class ForeignSource implements TableSource {
    private final Foreign input;
    private final String name;
    private final Schema schema;
    private final Codec[] codecs;
    private final Type[] types;
    private final boolean isComputed;
    private final Supplier<? extends Enumerable<?>> rows;
    private final @Nullable ReaderThread reader;

    /** @param reader where the enumerable is read, or null for the engine's pool for blocking work */
    ForeignSource(Foreign input, String name, Supplier<? extends Enumerable<?>> rows, @Nullable ReaderThread reader) {
        this.input = input;
        this.name = name;
        this.rows = rows;
        this.reader = reader;
        schema = SqlTypes.toSchema(input.getRowType());
        codecs = Codec.ofFields(input.getRowType());
        types = schema.types().toArray(Type[]::new);
        isComputed = !(origin() instanceof TableScan);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    /** The node whose rows and columns are only picked. */
    private RelNode origin() {
        RelNode node = input.tree();
        while (node instanceof Filter || (node instanceof Project project && project.isMapping())) {
            node = node.getInput(0);
        }
        return node;
    }

    @Override
    public OptionalLong rowCount() {
        Table table = origin() instanceof TableScan scan ? scan.getTable().unwrap(Table.class) : null;
        Double count = table == null ? null : table.getStatistic().getRowCount();
        return count == null ? OptionalLong.empty() : OptionalLong.of(count.longValue());
    }

    @Override
    public Blocking blocking() {
        return reader == null ? Blocking.UNINTERRUPTIBLY : Blocking.NEVER;
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        return List.of(() -> reader == null ? request.readRows(new Cursor()) : reader.read(request, new Cursor()));
    }

    /** Opens the enumerable with its first row, on the thread that reads it. */
    private final class Cursor implements RowCursor {
        private @Nullable Enumerator<?> open;

        @Override
        public boolean next(RowWriter row) {
            if (open == null) {
                open = rows.get().enumerator();
            }
            if (!open.moveNext()) {
                return false;
            }
            // Calcite gives a row of one column as its value, or in an array.
            Object current = open.current();
            for (int i = 0; i < codecs.length; i++) {
                if (row.wants(i)) {
                    Object value = current instanceof Object[] values ? values[i] : current;
                    codecs[i].write(row, i, types[i], isComputed ? Codec.rounded(value, types[i]) : value);
                }
            }
            return true;
        }

        @Override
        public void close() {
            Enumerator<?> closing = open;
            open = null;
            if (closing != null) {
                closing.close();
            }
        }
    }
}
