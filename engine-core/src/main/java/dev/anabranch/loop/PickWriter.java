package dev.anabranch.loop;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DSTORE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.LAND;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LOR;
import static org.objectweb.asm.Opcodes.LSHR;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.POP2;

import java.util.function.Consumer;

/** Writes the code that picks one of two values, with no branch unless they are byte strings. */
final class PickWriter {
    private final Code code;

    PickWriter(Code code) {
        this.code = code;
    }

    /** The first value if the sign bit of the variable {@code test} is set, and otherwise the second. */
    Value pick(int test, Value first, Value second) {
        int mask = code.variable(LLOAD, test).constant(63).op(LSHR).keep(LSTORE);
        int isNull = first.isNullable() || second.isNullable()
                ? pickWord(mask, this::pushNull, first, second).keep(LSTORE)
                : Value.NEVER_NULL;
        if (first.held() == Value.Held.BYTES) {
            return new Value(Value.Held.BYTES, pickBytes(mask, first, second), isNull, Long.SIZE);
        } else if (first.held() == Value.Held.DOUBLE) {
            pickWord(mask, this::pushBits, first, second).call(Double.class, "longBitsToDouble", long.class);
            return new Value(Value.Held.DOUBLE, code.keep(DSTORE), isNull, Long.SIZE);
        }
        int bits = Math.max(first.bits(), second.bits());
        Consumer<Value> pushLow = value -> code.push(value, false);
        if (first.held() != Value.Held.WIDE && second.held() != Value.Held.WIDE) {
            return new Value(
                    Value.Held.LONG, pickWord(mask, pushLow, first, second).keep(LSTORE), isNull, bits);
        }
        int high = pickWord(mask, value -> code.push(value, true).op(POP2), first, second)
                .keep(LSTORE);
        pickWord(mask, pushLow, first, second).keep(LSTORE);
        return new Value(Value.Held.WIDE, high, isNull, bits);
    }

    private Code pickWord(int mask, Consumer<Value> push, Value first, Value second) {
        push.accept(first);
        code.variable(LLOAD, mask).op(LAND);
        push.accept(second);
        return code.variable(LLOAD, mask).complement().op(LAND, LOR);
    }

    private void pushNull(Value value) {
        if (value.isNullable()) {
            code.variable(LLOAD, value.nullLocal());
        } else {
            code.op(LCONST_0);
        }
    }

    private void pushBits(Value value) {
        code.push(value, false).call(Double.class, "doubleToRawLongBits", double.class);
    }

    private int pickBytes(int mask, Value first, Value second) {
        int array = code.variable(ALOAD, first.local()).keep(ASTORE);
        code.variable(ILOAD, first.local() + 1).keep(ISTORE);
        code.variable(ILOAD, first.local() + 2).keep(ISTORE);
        code.unlessNull(
                mask,
                () -> code.push(second, false)
                        .variable(ISTORE, array + 2)
                        .variable(ISTORE, array + 1)
                        .variable(ASTORE, array));
        return array;
    }
}
