package dev.anabranch.join;

import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.type.Schema;
import java.util.List;
import java.util.Set;

/**
 * A join that builds one table from its right input, in parallel, which all lanes of the left then probe. No exchange
 * is involved, so a hot key cannot pile up on a lane. The left's order is kept.
 */
public record HashJoinDefinition(JoinColumns columns) implements OperatorDefinition {
    @Override
    public String name() {
        return "hash join";
    }

    @Override
    public String details() {
        return columns.toString();
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return columns.output(inputs);
    }

    @Override
    public Need need(int input) {
        return input == 0 ? Need.anyLane() : Need.anyLane().whole();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return columns.carry(inputs.get(0));
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new HashJoinDefinition(columns.keeping(wanted));
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        return columns.read(input, wanted);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        JoinTable table = new JoinTable(context, columns);
        return new OperatorFactory() {
            @Override
            public Operator openSink(int input, LaneContext lane) {
                return new HashBuild(table, lane.input(0));
            }

            @Override
            public Operator open(LaneContext lane) {
                return new HashProbe(context, columns, table, lane.input(0));
            }

            @Override
            public void close() {
                table.close();
            }
        };
    }
}
