package dev.anabranch.loop;

import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** The instructions of a {@link Loop#run} method that is being written, with its variables. */
final class Code {
    static final int FRAME = 1;
    static final int ROW = 2;
    static final int COUNT = 3;

    private final MethodVisitor method;
    private int nextLocal = COUNT + 1;

    Code(MethodVisitor method) {
        this.method = method;
    }

    static String nameOf(Class<?> type) {
        return org.objectweb.asm.Type.getInternalName(type);
    }

    Code op(int... opcodes) {
        for (int opcode : opcodes) {
            method.visitInsn(opcode);
        }
        return this;
    }

    Code variable(int opcode, int local) {
        method.visitVarInsn(opcode, local);
        return this;
    }

    /** Pops into a new variable, which follows the last one made, and returns it. */
    int keep(int storeOpcode) {
        int local = nextLocal;
        nextLocal += storeOpcode == LSTORE || storeOpcode == DSTORE ? 2 : 1;
        method.visitVarInsn(storeOpcode, local);
        return local;
    }

    /** A new variable of any type, to be set elsewhere. */
    int reserve() {
        nextLocal += 2;
        return nextLocal - 2;
    }

    Code constant(int value) {
        method.visitLdcInsn(value);
        return this;
    }

    Code constant(long value) {
        method.visitLdcInsn(value);
        return this;
    }

    Code cast(Class<?> type) {
        method.visitTypeInsn(CHECKCAST, nameOf(type));
        return this;
    }

    Code getFrameField(String name, Class<?> type) {
        return variable(ALOAD, FRAME).frameField(GETFIELD, name, type);
    }

    Code frameField(int opcode, String name, Class<?> type) {
        method.visitFieldInsn(opcode, nameOf(Frame.class), name, type.descriptorString());
        return this;
    }

    Code call(Class<?> owner, String name, Class<?>... parameters) {
        try {
            return call(owner.getMethod(name, parameters));
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(e);
        }
    }

    Code call(Method target) {
        method.visitMethodInsn(
                Modifier.isStatic(target.getModifiers()) ? INVOKESTATIC : INVOKEVIRTUAL,
                nameOf(target.getDeclaringClass()),
                target.getName(),
                org.objectweb.asm.Type.getMethodDescriptor(target),
                false);
        return this;
    }

    /** Jumps to a new label, which the caller goes on to {@link #mark}. */
    Label jump(int opcode) {
        Label label = new Label();
        method.visitJumpInsn(opcode, label);
        return label;
    }

    Code mark(Label label) {
        method.visitLabel(label);
        return this;
    }

    /** Writes instructions that are skipped when the sign bit of {@code nullLocal} is set. */
    void unlessNull(int nullLocal, Runnable instructions) {
        if (nullLocal == Value.NEVER_NULL) {
            instructions.run();
            return;
        }
        Label skip = variable(LLOAD, nullLocal).op(LCONST_0, LCMP).jump(IFLT);
        instructions.run();
        mark(skip);
    }

    /** Replaces the {@code long} on the stack with its complement. */
    Code complement() {
        return op(ICONST_M1, I2L, LXOR);
    }

    /** Replaces the {@code long} on the stack with its sign bit, as 0 or 1. */
    Code signBit() {
        return constant(63).op(LUSHR);
    }

    /** Pushes a value as a method takes it; an integer as two words if {@code wide}. */
    Code push(Value value, boolean wide) {
        int local = value.local();
        return switch (value.held()) {
            case DOUBLE -> variable(DLOAD, local);
            case BYTES -> variable(ALOAD, local).variable(ILOAD, local + 1).variable(ILOAD, local + 2);
            case WIDE -> (wide ? variable(LLOAD, local) : this).variable(LLOAD, local + 2);
            case LONG -> (wide ? variable(LLOAD, local).constant(63).op(LSHR) : this).variable(LLOAD, local);
            case TRUTH -> (wide ? op(LCONST_0) : this).variable(LLOAD, local).signBit();
        };
    }

    /** Pushes a BOOLEAN as a {@code long} whose sign bit is the answer. */
    Code pushTruth(Value value) {
        variable(LLOAD, value.local());
        return value.held() == Value.Held.TRUTH ? this : op(LNEG);
    }
}
