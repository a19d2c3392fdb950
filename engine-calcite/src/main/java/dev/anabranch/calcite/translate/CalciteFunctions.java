package dev.anabranch.calcite.translate;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.ScalarFunction;
import dev.anabranch.type.Type;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.DataContexts;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.adapter.enumerable.RexImplementorTable;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.linq4j.function.Function1;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.BlockStatement;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Shuttle;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlAbstractTimeFunction;
import org.apache.calcite.sql.fun.SqlBaseContextVariable;
import org.apache.calcite.sql.fun.SqlCurrentDateFunction;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.ClassBodyEvaluator;
import org.jspecify.annotations.Nullable;

/**
 * Runs built-in functions that the engine lacks inside its lanes, with the code that Calcite generates for them. One
 * instance keeps the code of one statement.
 */
public final class CalciteFunctions {
    /** Generated code, which makes a function of arguments for one thread at a time. */
    public interface Code {
        Function1<@Nullable Object[], @Nullable Object> start(DataContext root);
    }

    private record Compiled(Code code, boolean readsExecution) {}

    private final RexBuilder rex;
    private final JavaTypeFactory types;
    private final SqlConformance conformance;
    private final RexImplementorTable implementors;
    private final Map<List<Object>, Compiled> compiled = new HashMap<>();

    public CalciteFunctions(RexBuilder rex, SqlConformance conformance) {
        this(rex, conformance, RexImpTable.instance());
    }

    /** For a host that may have given its planner code for operators of its own. */
    public CalciteFunctions(RexBuilder rex, SqlConformance conformance, RexImplementorTable implementors) {
        this.implementors = implementors;
        this.rex = rex;
        this.conformance = conformance;
        types = rex.getTypeFactory() instanceof JavaTypeFactory java
                ? java
                : new JavaTypeFactoryImpl(rex.getTypeFactory().getTypeSystem());
    }

    RexBuilder rex() {
        return rex;
    }

    boolean replacesInAnyCase() {
        return conformance == SqlConformanceEnum.SQL_SERVER_2008;
    }

    dev.anabranch.expression.Expression translate(RexCall call, Scalars scalars) {
        List<RexNode> arguments = new ArrayList<>();
        RexNode body = withArguments(call, arguments);
        RelDataType row = types.createStructType(
                arguments.stream().map(argument -> sqlType(argument.getType())).toList(),
                IntStream.range(0, arguments.size()).mapToObj(i -> "a" + i).toList());
        Compiled made = compiled.computeIfAbsent(List.of(body, body.getType(), row), key -> compile(body, row));
        DataContext execution = made.readsExecution ? scalars.bindings().execution() : DataContexts.EMPTY;
        Codec[] codecs = Codec.ofFields(row);
        Codec result = Codec.of(sqlType(call.getType()));
        Type type = SqlTypes.toEngine(call.getType());
        List<dev.anabranch.expression.Expression> operands =
                arguments.stream().map(scalars::translate).toList();
        ScalarFunction function = ScalarFunction.named(
                        "calcite:" + call.getOperator().getName(),
                        type,
                        SqlTypes.toSchema(row).types().toArray(Type[]::new))
                .deterministic()
                .seesNulls()
                .computedByEach(() -> bodyOf(made.code.start(execution), codecs, result, type));
        return made.readsExecution && !scalars.bindings().hasExecution()
                ? function.call(operands.toArray())
                : Literals.callOrFold(function, operands);
    }

    private static ScalarFunction.Body bodyOf(
            Function1<@Nullable Object[], @Nullable Object> function, Codec[] codecs, Codec result, Type type) {
        @Nullable Object[] values = new Object[codecs.length];
        return (in, row, out) -> {
            for (int i = 0; i < codecs.length; i++) {
                values[i] = codecs[i].read(in.column(i), row);
            }
            result.write(out, 0, type, Codec.rounded(function.apply(values), type));
        };
    }

    private RelDataType sqlType(RelDataType type) {
        return types.createTypeWithNullability(types.toSql(type), true);
    }

    /** The call with a field in place of each operand that the engine can compute. */
    private RexNode withArguments(RexCall call, List<RexNode> arguments) {
        SqlOperator operator = call.getOperator();
        if (operator instanceof SqlUserDefinedFunction
                || !operator.isDeterministic()
                || (operator.isDynamicFunction()
                        && !(operator instanceof SqlAbstractTimeFunction)
                        && !(operator instanceof SqlBaseContextVariable)
                        && !(operator instanceof SqlCurrentDateFunction))) {
            throw QueryException.invalidPlan(operator.getName() + " may keep state, so lanes cannot share its work");
        }
        List<RexNode> operands = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            // Casts of many literals, as in a list, then share their code.
            if (operand instanceof RexLiteral && !(call.isA(SqlKind.CAST) && operands.isEmpty())) {
                operands.add(operand);
            } else if (operand instanceof RexCall inner && !isHeld(inner.getType())) {
                operands.add(withArguments(inner, arguments));
            } else {
                operands.add(new RexInputRef(arguments.size(), sqlType(operand.getType())));
                arguments.add(operand);
            }
        }
        return call.clone(sqlType(call.getType()), operands);
    }

    private static boolean isHeld(RelDataType type) {
        try {
            SqlTypes.toEngine(type);
            return true;
        } catch (QueryException e) {
            return false;
        }
    }

    @SuppressWarnings("unchecked") // Generated code has raw types.
    private Compiled compile(RexNode body, RelDataType row) {
        try {
            ParameterExpression values = Expressions.parameter(Object[].class, "values");
            BlockBuilder once = new BlockBuilder(false);
            BlockBuilder each = new BlockBuilder(false);
            Expression value = RexToLixTranslator.translateProjects(
                            RexProgram.create(row, List.of(body), null, List.of("value"), rex),
                            types,
                            conformance,
                            each,
                            once,
                            null,
                            DataContext.ROOT,
                            (block, index, storage) -> Expressions.convert_(
                                    Expressions.arrayIndex(values, Expressions.constant(index)),
                                    types.getJavaClass(
                                            row.getFieldList().get(index).getType())),
                            null,
                            implementors)
                    .getFirst();
            each.add(Expressions.return_(null, Expressions.box(value)));
            once.add(Expressions.return_(null, Expressions.lambda(Function1.class, each.toBlock(), values)));
            BlockStatement code = once.toBlock();
            ClassBodyEvaluator compiler = new ClassBodyEvaluator();
            compiler.setParentClassLoader(CalciteFunctions.class.getClassLoader());
            compiler.setImplementedInterfaces(new Class<?>[] {Code.class});
            compiler.cook(Expressions.toString(Expressions.methodDecl(
                    Modifier.PUBLIC, Function1.class, "start", List.of(DataContext.ROOT), code)));
            return new Compiled(
                    compiler.getClazz().asSubclass(Code.class).getConstructor().newInstance(), readsExecution(code));
        } catch (CompileException | ReflectiveOperationException | RuntimeException e) {
            throw new QueryException(ErrorCategory.INVALID_PLAN, "Calcite has no code for " + body, e);
        }
    }

    private static boolean readsExecution(BlockStatement code) {
        AtomicBoolean reads = new AtomicBoolean();
        code.accept(new Shuttle() {
            @Override
            public Expression visit(ParameterExpression variable) {
                reads.compareAndSet(false, variable.equals(DataContext.ROOT));
                return variable;
            }
        });
        return reads.get();
    }
}
