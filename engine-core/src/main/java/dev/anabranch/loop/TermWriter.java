package dev.anabranch.loop;

import static org.objectweb.asm.Opcodes.*;

import dev.anabranch.term.Routine;
import dev.anabranch.term.Term;
import dev.anabranch.term.Terms;
import dev.anabranch.term.TextSlot;
import dev.anabranch.type.Int128;
import dev.anabranch.type.Type;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the code that computes terms for the current row, each distinct one once. */
final class TermWriter {
    private final Code code;
    private final PickWriter picker;
    private final boolean wideLoop;
    private final List<InputReader> inputs = new ArrayList<>();
    private final Map<Term, Value> computed = new HashMap<>();
    private final int slot;
    private final Map<Term, Integer> textSlots = new HashMap<>();

    /** Writes what comes before the loop. */
    TermWriter(Code code, LoopShape shape) {
        this.code = code;
        picker = new PickWriter(code);
        wideLoop = shape.wide();
        Type[] types = new Type[shape.inputs().size()];
        for (Term term : shape.kernel().terms()) {
            term.forEachNode(node -> {
                if (node instanceof Term.Input input) {
                    types[input.index()] = input.type();
                } else if (node instanceof Term.Apply && node.type().isBytes() && !textSlots.containsKey(node)) {
                    code.variable(ALOAD, Code.FRAME).constant(textSlots.size()).call(Frame.class, "text", int.class);
                    textSlots.put(node, code.keep(ASTORE));
                }
            });
        }
        for (int i = 0; i < types.length; i++) {
            inputs.add(new InputReader(code, i, shape.inputs().get(i), types[i]));
        }
        slot = code.getFrameField("slot", Int128.class).keep(ASTORE);
    }

    Value compute(Term term) {
        Value value = computed.get(term);
        if (value == null) {
            List<Value> operands = term.operands().stream().map(this::compute).toList();
            if (term instanceof Term.Input input) {
                value = inputs.get(input.index()).read(inputs);
            } else if (term instanceof Term.Apply apply) {
                value = apply.type().isBytes() ? applyForText(apply, operands) : apply(apply, operands);
            } else {
                value = special((Term.Special) term, operands);
            }
            computed.put(term, value);
        }
        return value;
    }

    private Value applyForText(Term.Apply term, List<Value> operands) {
        int text = Objects.requireNonNull(textSlots.get(term));
        boolean wide = operands.stream().anyMatch(operand -> operand.held() == Value.Held.WIDE);
        int isNull = anyNull(operands);
        code.variable(ALOAD, text).call(TextSlot.class, "clear");
        code.unlessNull(isNull, () -> {
            code.variable(ALOAD, text);
            operands.forEach(operand -> code.push(operand, wide));
            code.call(wide ? term.routine().wide() : term.routine().plain());
        });
        int first = code.variable(ALOAD, text).call(TextSlot.class, "bytes").keep(ASTORE);
        code.variable(ALOAD, text).call(TextSlot.class, "start").keep(ISTORE);
        code.variable(ALOAD, text).call(TextSlot.class, "end").keep(ISTORE);
        return new Value(Value.Held.BYTES, first, isNull, Long.SIZE);
    }

    private Value apply(Term.Apply term, List<Value> operands) {
        Routine routine = term.routine();
        Type type = term.type();
        int bits = routine.bitsNeeded(operands.get(0).bits(), operands.getLast().bits());
        boolean mayOverflow = bits > Long.SIZE && type.isExact();
        boolean wide = (mayOverflow && wideLoop) || operands.stream().anyMatch(v -> v.held() == Value.Held.WIDE);
        Method method = wide ? routine.wide() : bits > Long.SIZE ? routine.checked() : routine.plain();
        boolean viaSlot = method.getReturnType() == void.class;
        Value.Held held = heldAs(type, viaSlot);

        int isNull = anyNull(operands);
        int result = held == Value.Held.DOUBLE
                ? code.op(DCONST_0).keep(DSTORE)
                : code.op(LCONST_0).keep(LSTORE);
        int low = held == Value.Held.WIDE ? code.op(LCONST_0).keep(LSTORE) : result;
        // What lies under a NULL is arbitrary. Computing on it saves a branch, where that can do no harm.
        boolean harmless = routine.takesAnyBits()
                && !mayOverflow
                && !wide
                && operands.get(0).held() != Value.Held.BYTES;
        code.unlessNull(harmless ? Value.NEVER_NULL : isNull, () -> {
            if (viaSlot) {
                code.variable(ALOAD, slot);
            }
            operands.forEach(operand -> code.push(operand, wide));
            code.call(method);
            if (held == Value.Held.WIDE) {
                code.variable(ALOAD, slot).call(Int128.class, "high").variable(LSTORE, result);
            }
            if (viaSlot) {
                code.variable(ALOAD, slot).call(Int128.class, "low");
            }
            code.variable(held == Value.Held.DOUBLE ? DSTORE : LSTORE, low);
        });
        return new Value(
                held,
                result,
                isNull,
                held == Value.Held.WIDE ? 128 : type.isExact() ? Math.min(bits, Long.SIZE) : Long.SIZE);
    }

    private static Value.Held heldAs(Type type, boolean viaSlot) {
        if (type.equals(Type.BOOLEAN)) {
            return Value.Held.TRUTH;
        }
        return type.isDouble() ? Value.Held.DOUBLE : viaSlot && type.isWide() ? Value.Held.WIDE : Value.Held.LONG;
    }

    private Value special(Term.Special term, List<Value> operands) {
        Value first = operands.get(0);
        Value last = operands.getLast();
        Term left = term.operands().get(0);
        Term right = term.operands().get(operands.size() - 1);
        return switch (term.construct()) {
            case NOT -> truth(code.pushTruth(first).complement(), first.nullLocal());
            case IS_NULL ->
                truth(
                        first.isNullable() ? code.variable(LLOAD, first.nullLocal()) : code.op(LCONST_0),
                        Value.NEVER_NULL);
            case AND -> junction(operands, true);
            case OR -> junction(operands, false);
            case CASE -> {
                Value chosen = last;
                for (int i = operands.size() - 3; i >= 0; i -= 2) {
                    chosen = picker.pick(holds(operands.get(i)), operands.get(i + 1), chosen);
                }
                yield chosen;
            }
            case COALESCE -> {
                Value chosen = first;
                for (Value next : operands.subList(1, operands.size())) {
                    chosen = chosen.isNullable() ? picker.pick(chosen.nullLocal(), next, chosen) : chosen;
                }
                yield chosen;
            }
            case NULL_IF -> {
                int isNull = nullOr(first, holds(compute(Terms.equal(left, right))));
                yield new Value(first.held(), first.local(), isNull, first.bits());
            }
            case IS_DISTINCT -> {
                code.variable(LLOAD, holds(compute(Terms.equal(left, right))));
                if (first.isNullable() && last.isNullable()) {
                    code.variable(LLOAD, first.nullLocal())
                            .variable(LLOAD, last.nullLocal())
                            .op(LAND, LOR);
                }
                yield truth(code.complement(), Value.NEVER_NULL);
            }
            case GREATER -> picker.pick(nullOr(first, holds(compute(Terms.less(left, right)))), last, first);
            case LESSER -> picker.pick(nullOr(first, holds(compute(Terms.less(right, left)))), last, first);
        };
    }

    /** A variable whose sign bit says that a condition is true. */
    private int holds(Value condition) {
        return pushIsKnownTo(condition, true).keep(LSTORE);
    }

    /** A variable whose sign bit says that a value is NULL, or that this other variable's is set. */
    private int nullOr(Value value, int other) {
        return value.isNullable()
                ? code.variable(LLOAD, value.nullLocal())
                        .variable(LLOAD, other)
                        .op(LOR)
                        .keep(LSTORE)
                : other;
    }

    /** An AND is false if any operand is known to be false, or else NULL if any is NULL; an OR is its mirror image. */
    private Value junction(List<Value> operands, boolean isAnd) {
        code.op(LCONST_0);
        for (Value operand : operands) {
            pushIsKnownTo(operand, !isAnd).op(LOR);
        }
        int decided = code.keep(LSTORE);
        int isNull = anyNull(operands);
        if (isNull != Value.NEVER_NULL) {
            isNull = code.variable(LLOAD, decided)
                    .complement()
                    .variable(LLOAD, isNull)
                    .op(LAND)
                    .keep(LSTORE);
        }
        code.variable(LLOAD, decided);
        return truth(isAnd ? code.complement() : code, isNull);
    }

    /** Pushes a {@code long} whose sign bit says that a BOOLEAN has this value and is not NULL. */
    Code pushIsKnownTo(Value condition, boolean expected) {
        code.pushTruth(condition);
        if (!expected) {
            code.complement();
        }
        return condition.isNullable()
                ? code.variable(LLOAD, condition.nullLocal()).complement().op(LAND)
                : code;
    }

    private static Value truth(Code withAnswer, int isNull) {
        return new Value(Value.Held.TRUTH, withAnswer.keep(LSTORE), isNull, 2);
    }

    private int anyNull(List<Value> operands) {
        List<Value> nullable = operands.stream().filter(Value::isNullable).toList();
        if (nullable.isEmpty()) {
            return Value.NEVER_NULL;
        }
        code.op(LCONST_0);
        nullable.forEach(operand -> code.variable(LLOAD, operand.nullLocal()).op(LOR));
        return code.keep(LSTORE);
    }
}
