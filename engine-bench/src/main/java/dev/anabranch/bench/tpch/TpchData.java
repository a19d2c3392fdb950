package dev.anabranch.bench.tpch;

import dev.anabranch.source.TableSource;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.RowWriter;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The TPC-H tables at one scale, each generated when first asked for. Money and quantities are DECIMAL(15,2). */
public final class TpchData {
    private static final Type MONEY = Type.decimal(15, 2);

    private final double scale;
    private final UnaryOperator<MemoryTable.Builder> settings;
    private final UnaryOperator<TableSource> form;
    private final Map<String, TableSource> tables = new HashMap<>();

    public TpchData(double scale) {
        this(scale, UnaryOperator.identity());
    }

    /** {@code settings} adjusts each table's builder, for example to cut a small table into many splits. */
    public TpchData(double scale, UnaryOperator<MemoryTable.Builder> settings) {
        this(scale, settings, UnaryOperator.identity());
    }

    private TpchData(double scale, UnaryOperator<MemoryTable.Builder> settings, UnaryOperator<TableSource> form) {
        this.scale = scale;
        this.settings = settings;
        this.form = form;
    }

    /** The tables as a host's plain arrays: nullable, shuffled, with sparse keys and no statistics. */
    public static TpchData plain(double scale, long seed) {
        return new TpchData(scale, UnaryOperator.identity(), table -> PlainTable.of(table, seed));
    }

    double scale() {
        return scale;
    }

    public TableSource table(String name) {
        return tables.computeIfAbsent(name, _ -> form.apply(generate(TpchTable.getTable(name))));
    }

    private <E extends TpchEntity> MemoryTable generate(TpchTable<E> table) {
        System.err.println("generating " + table.getTableName() + " at scale " + scale);
        List<TpchColumn<E>> columns = table.getColumns();
        Schema schema = Schema.of(columns.stream()
                .map(column -> Column.notNull(column.getColumnName(), typeOf(column)))
                .toList());
        MemoryTable.Builder builder = settings.apply(MemoryTable.builder(table.getTableName(), schema));
        for (E entity : table.createGenerator(scale, 1, 1)) {
            builder.add(row -> {
                for (int i = 0; i < columns.size(); i++) {
                    set(row, i, columns.get(i), entity);
                }
            });
        }
        return builder.build();
    }

    private static Type typeOf(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case INTEGER -> Type.INT;
            case IDENTIFIER -> Type.BIGINT;
            case DATE -> Type.DATE;
            case DOUBLE -> MONEY;
            case VARCHAR -> Type.VARCHAR;
        };
    }

    private static <E extends TpchEntity> void set(RowWriter row, int index, TpchColumn<E> column, E entity) {
        switch (column.getType().getBase()) {
            case INTEGER -> row.setLong(index, column.getInteger(entity));
            case IDENTIFIER -> row.setLong(index, column.getIdentifier(entity));
            case DATE -> row.setLong(index, column.getDate(entity));
            case DOUBLE -> row.setLong(index, Math.round(column.getDouble(entity) * 100));
            case VARCHAR -> row.set(index, column.getString(entity));
        }
    }
}
