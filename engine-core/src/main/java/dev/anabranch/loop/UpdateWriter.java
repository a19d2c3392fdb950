package dev.anabranch.loop;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DADD;
import static org.objectweb.asm.Opcodes.DCONST_0;
import static org.objectweb.asm.Opcodes.DLOAD;
import static org.objectweb.asm.Opcodes.DSTORE;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.LADD;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LSTORE;

import dev.anabranch.store.Address;
import dev.anabranch.term.Accumulator;
import java.util.List;

/** Writes the part of a loop that folds a row's values into its group. */
final class UpdateWriter {
    private final Code code;
    private final Kernel kernel;
    private final List<Runnable> beforeLoop;
    private final List<Runnable> afterLoop;

    // The variables that say where the group's words are.
    private final int page;
    private final int start;

    UpdateWriter(Code code, Kernel kernel, List<Runnable> beforeLoop, List<Runnable> afterLoop) {
        this.code = code;
        this.kernel = kernel;
        this.beforeLoop = beforeLoop;
        this.afterLoop = afterLoop;
        page = code.reserve();
        start = code.reserve();
    }

    void write(List<Value> values, int addresses, int pages) {
        locate(addresses, pages);
        for (int i = 0; i < values.size(); i++) {
            fold(values.get(i), kernel.targets().get(i));
        }
    }

    private void locate(int addresses, int pages) {
        int firstWord = kernel.kind() == Kernel.Kind.UPDATE_ONE ? start : code.reserve();
        beforeLoop.add(() -> code.getFrameField("firstWord", int.class).variable(ISTORE, firstWord));
        if (kernel.kind() != Kernel.Kind.UPDATE_ONE) {
            code.variable(ALOAD, addresses).variable(ILOAD, Code.ROW).op(IALOAD);
            code.variable(ILOAD, firstWord).op(IADD).variable(ISTORE, start);
        }
        if (kernel.kind() == Kernel.Kind.UPDATE) {
            code.variable(ALOAD, pages).variable(ILOAD, start).call(Address.class, "page", int.class);
            code.op(AALOAD).variable(ASTORE, page);
            code.variable(ILOAD, start).call(Address.class, "word", int.class).variable(ISTORE, start);
        } else {
            beforeLoop.add(
                    () -> code.variable(ALOAD, pages).op(ICONST_0, AALOAD).variable(ASTORE, page));
        }
    }

    private void fold(Value value, Accumulation.Target target) {
        int word = target.word();
        switch (target.accumulator()) {
            case COUNT_NULLS -> {
                if (value.isNullable()) {
                    int one = code.variable(LLOAD, value.nullLocal()).signBit().keep(LSTORE);
                    add(Accumulator.ADD, word, new Value(Value.Held.LONG, one, Value.NEVER_NULL, 2));
                }
            }
            case MIN -> call(Accumulator.MIN, word, orElse(value, Long.MAX_VALUE));
            case MAX -> call(Accumulator.MAX, word, orElse(value, Long.MIN_VALUE));
            case ADD, SUM_DOUBLE -> add(target.accumulator(), word, orElse(value, 0));
            case SUM -> {
                if (kernel.kind() != Kernel.Kind.UPDATE && value.bits() <= GroupUpdate.NARROW_BITS) {
                    add(Accumulator.ADD, word, orElse(value, 0));
                } else {
                    call(Accumulator.SUM, word, orElse(value, 0));
                }
            }
        }
    }

    /** Puts a word that changes nothing in the place of a NULL, since a branch on NULLs is often mispredicted. */
    private Value orElse(Value value, long neutral) {
        if (!value.isNullable()) {
            return value;
        }
        Value other = value.held() == Value.Held.DOUBLE
                ? new Value(Value.Held.DOUBLE, code.op(DCONST_0).keep(DSTORE), Value.NEVER_NULL, Long.SIZE)
                : new Value(Value.Held.LONG, code.constant(neutral).keep(LSTORE), Value.NEVER_NULL, 1);
        Value present = new Value(value.held(), value.local(), Value.NEVER_NULL, value.bits());
        return new PickWriter(code).pick(value.nullLocal(), other, present);
    }

    /** With one group, each addition in memory would wait for that of the row before. */
    private void add(Accumulator accumulator, int word, Value value) {
        if (kernel.kind() != Kernel.Kind.UPDATE_ONE) {
            call(accumulator, word, value);
            return;
        }
        boolean isDouble = value.held() == Value.Held.DOUBLE;
        int store = isDouble ? DSTORE : LSTORE;
        int total = code.reserve();
        beforeLoop.add(() -> code.op(isDouble ? DCONST_0 : LCONST_0).variable(store, total));
        code.variable(isDouble ? DLOAD : LLOAD, total).push(value, false);
        code.op(isDouble ? DADD : LADD).variable(store, total);
        Value.Held held = isDouble ? Value.Held.DOUBLE : Value.Held.LONG;
        afterLoop.add(() -> call(accumulator, word, new Value(held, total, Value.NEVER_NULL, Long.SIZE)));
    }

    private void call(Accumulator accumulator, int word, Value value) {
        boolean wide = value.held() == Value.Held.WIDE;
        code.variable(ALOAD, page).variable(ILOAD, start).constant(word).op(IADD);
        code.push(value, wide).call(accumulator.method(wide));
    }
}
