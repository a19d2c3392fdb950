package dev.anabranch.term;

import dev.anabranch.expression.ScalarFunction;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.RowWriter;
import dev.anabranch.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One call of a host's function. No generated code names the host's classes, so their class loader does not matter. */
final class HostFunction implements VectorFunction {
    private final ScalarFunction function;

    private HostFunction(ScalarFunction function) {
        this.function = function;
    }

    static Term call(ScalarFunction function, List<Term> operands) {
        List<Term> arguments = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            Type wanted = function.argumentTypes().get(i);
            Term operand =
                    Terms.require(operands.get(i), given -> widens(given, wanted), wanted + " as operand " + (i + 1));
            arguments.add(Casts.cast(operand, wanted));
        }
        return new Term.Bulk(new HostFunction(function), arguments, function.resultType());
    }

    /** A decimal argument takes any exact number that needs no rounding, and overflows if that is too large. */
    private static boolean widens(Type given, Type wanted) {
        return wanted.kind() == Type.Kind.DECIMAL
                ? given.isExact() && given.scale() <= wanted.scale()
                : given.commonWith(wanted).equals(Optional.of(wanted));
    }

    @Override
    public Evaluator newEvaluator() {
        ScalarFunction.Body body = function.newBody();
        Schema schema = Schema.of(Column.nullable(function.name(), function.resultType()));
        BatchBuffer results = new BatchBuffer(schema);
        RowWriter writer = new RowWriter(schema, schema, results);
        return (operands, count, out) -> {
            Vector[] typed = new Vector[operands.length];
            Arrays.setAll(typed, i -> operands[i].as(function.argumentTypes().get(i)));
            Batch arguments = Batch.of(count, typed);
            results.clear();
            for (int row = 0; row < count; row++) {
                if (function.seesNulls() || !Choices.anyNull(operands, row)) {
                    body.apply(arguments, row, writer);
                }
                writer.endRow();
            }
            out.append(results.batch().column(0), null, 0, count);
        };
    }

    @Override
    public boolean makesNulls() {
        return true;
    }

    @Override
    public boolean canFail() {
        return function.canFail();
    }

    @Override
    public boolean isDeterministic() {
        return function.isDeterministic();
    }
}
