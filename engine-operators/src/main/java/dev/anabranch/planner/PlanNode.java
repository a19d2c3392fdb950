package dev.anabranch.planner;

import dev.anabranch.error.Limits;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.type.Schema;
import java.util.List;

/** A node of an operator tree, before or after planning. */
public sealed interface PlanNode {
    Schema schema();

    List<PlanNode> inputs();

    /** The same node over other inputs with the same columns. */
    PlanNode withInputs(List<PlanNode> others);

    /** What {@code explain()} calls it. */
    String name();

    String details();

    /**
     * An operator over its inputs.
     *
     * @param isSerial whether the planner found that its output is in one lane
     */
    record Apply(OperatorDefinition definition, List<PlanNode> inputs, Schema schema, boolean isSerial)
            implements PlanNode {
        /** Checks the definition against its inputs. */
        public static Apply of(OperatorDefinition definition, List<PlanNode> inputs) {
            for (int i = 0; i < inputs.size(); i++) {
                inputs.get(i).schema().indexesOf(definition.need(i).columns());
            }
            Schema output = definition.outputSchema(
                    inputs.stream().map(PlanNode::schema).toList());
            Limits.COLUMNS.check(output.size());
            return new Apply(definition, inputs, output, false);
        }

        @Override
        public PlanNode withInputs(List<PlanNode> others) {
            return new Apply(definition, others, schema, isSerial);
        }

        public boolean isBlocking(int input) {
            return definition.need(input).isBlocking();
        }

        @Override
        public String name() {
            return definition.name();
        }

        @Override
        public String details() {
            return definition.details();
        }
    }

    /**
     * An exchange.
     *
     * @param spreads whether, left to choose, it takes all the lanes that it may, rather than as many as its input has
     */
    record Move(Exchange exchange, PlanNode input, Schema schema, boolean spreads) implements PlanNode {
        public Move(Exchange exchange, PlanNode input, boolean spreads) {
            this(exchange, input, input.schema(), spreads);
        }

        @Override
        public List<PlanNode> inputs() {
            return List.of(input);
        }

        @Override
        public PlanNode withInputs(List<PlanNode> others) {
            return new Move(exchange, others.get(0), spreads);
        }

        @Override
        public String name() {
            return exchange.lanes() == 1 ? "gather" : "exchange";
        }

        @Override
        public String details() {
            return exchange.toString();
        }
    }
}
