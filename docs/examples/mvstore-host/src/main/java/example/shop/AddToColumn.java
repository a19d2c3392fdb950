package example.shop;

import dev.anabranch.error.QueryException;
import dev.anabranch.operator.AccumulatingDefinition;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.RowWriter;

/**
 * A parallel update: for each input row of a key and an amount, it adds that amount to a column of the table. Each lane gives
 * the number of rows that it changed. Each batch is one write, so a query that fails has changed some rows and not others.
 */
record AddToColumn(Database database, Table table, String column) implements AccumulatingDefinition {
    @Override
    public Schema outputSchema(Schema input) {
        table.schema.indexOf(column);
        if (input.size() != 2
                || !input.columns().stream().allMatch(each -> each.type().isInteger() && !each.isNullable())) {
            throw QueryException.invalidPlan(
                    "an update needs a key and an amount, integers and NOT NULL, not " + input);
        }
        return Schema.of(Column.notNull("changed", Type.BIGINT));
    }

    @Override
    public Need need(int input) {
        return Need.anyLane();
    }

    /** The engine then gives it each row exactly once, whatever stands above it. */
    @Override
    public boolean hasSideEffects() {
        return true;
    }

    @Override
    public State newState(OperatorContext context) {
        return new State() {
            private long changed;

            @Override
            public void add(Batch batch, RowWriter out) {
                database.write(() -> {
                    for (int row = 0; row < batch.rowCount(); row++) {
                        changed += table.add(
                                        batch.column(0).getLong(row),
                                        column,
                                        batch.column(1).getLong(row))
                                ? 1
                                : 0;
                    }
                });
            }

            @Override
            public boolean finish(RowWriter out) {
                out.setLong(0, changed).endRow();
                return true;
            }
        };
    }
}
