package dev.anabranch.stream;

import dev.anabranch.expression.ColumnRef;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.loop.Projection;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.term.Binder;
import dev.anabranch.term.Term;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Computes each output column from the input's. */
public record ProjectDefinition(List<NamedExpression> outputs) implements OperatorDefinition {
    /** A projection that only picks columns. */
    public static ProjectDefinition of(List<String> columns) {
        return new ProjectDefinition(
                columns.stream().<NamedExpression>map(ColumnRef::new).toList());
    }

    public boolean onlyPicksColumns() {
        return outputs.stream().allMatch(output -> output.expression() instanceof ColumnRef);
    }

    @Override
    public String name() {
        return "project";
    }

    @Override
    public String details() {
        return outputs.stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        List<Column> columns = new ArrayList<>();
        for (NamedExpression output : outputs) {
            Term term = Binder.bind(output.expression(), inputs.get(0));
            columns.add(new Column(output.name(), term.type(), term.isNullable()));
        }
        return Schema.of(columns);
    }

    @Override
    public Need need(int input) {
        return Need.anyLane();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        Map<String, String> newNames = new HashMap<>();
        for (NamedExpression output : outputs) {
            if (output.expression() instanceof ColumnRef column) {
                newNames.putIfAbsent(column.name(), output.name());
            }
        }
        return inputs.get(0).renamed(newNames::get);
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new ProjectDefinition(outputs.stream()
                .filter(output -> wanted.contains(output.name()))
                .toList());
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        return outputs.stream()
                .flatMap(output -> output.expression().columns().stream())
                .collect(Collectors.toSet());
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        List<Term> terms = outputs.stream()
                .map(output -> Binder.bind(output.expression(), context.inputSchema(0)))
                .toList();
        // A sieve below a term that can fail could decide whether its error is raised.
        boolean passesSieves = terms.stream().noneMatch(Term::canFail);
        return lane -> Operator.mapping(
                lane.input(0), new Projection(terms, context.fuseAfterRows())::apply, (sieve, column) -> {
                    if (passesSieves && terms.get(column) instanceof Term.Input source) {
                        lane.input(0).offer(source.index(), sieve);
                    }
                });
    }
}
