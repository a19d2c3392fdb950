package dev.anabranch.loop;

import static org.objectweb.asm.Opcodes.*;

import dev.anabranch.term.TextSlot;
import dev.anabranch.vector.VectorBuffer;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Writes a {@link Loop} as a hidden class:
 *
 * <pre>
 * fetch the arrays
 * try {
 *     for (; row &lt; count; row++) { compute every term; then deliver them }
 * } catch (ArithmeticException overflow) {}
 * return row;
 * </pre>
 *
 * <p>Nothing from a plan enters the class but the shape of its terms.
 */
final class LoopWriter {
    private final LoopShape shape;
    private final MethodVisitor method;
    private final Code code;

    /** Fetches of arrays that the body turned out to need. They are written last and run first. */
    private final List<Runnable> fetches = new ArrayList<>();

    /** What is to follow the last row. */
    private final List<Runnable> endings = new ArrayList<>();

    private LoopWriter(LoopShape shape, MethodVisitor method) {
        this.shape = shape;
        this.method = method;
        code = new Code(method);
    }

    static Loop write(LoopShape shape) {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        String name = Code.nameOf(Loop.class) + "$" + shape.kernel().kind();
        String object = Code.nameOf(Object.class);
        type.visit(V25, ACC_FINAL | ACC_SUPER, name, null, object, new String[] {Code.nameOf(Loop.class)});

        MethodVisitor constructor = type.visitMethod(0, "<init>", "()V", null, null);
        constructor.visitVarInsn(ALOAD, 0);
        constructor.visitMethodInsn(INVOKESPECIAL, object, "<init>", "()V", false);
        constructor.visitInsn(RETURN);
        constructor.visitMaxs(0, 0);

        String descriptor = "(" + Frame.class.descriptorString() + "II)I";
        new LoopWriter(shape, type.visitMethod(ACC_PUBLIC, "run", descriptor, null, null)).writeRun();
        try {
            Class<?> loop = MethodHandles.lookup()
                    .defineHiddenClass(type.toByteArray(), true)
                    .lookupClass();
            return (Loop) loop.getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot define a loop for " + shape, e);
        }
    }

    private void writeRun() {
        Label top = new Label();
        Label end = new Label();
        Label overflow = new Label();
        method.visitTryCatchBlock(top, end, overflow, Code.nameOf(ArithmeticException.class));
        TermWriter terms = new TermWriter(code, shape);
        int rows = code.getFrameField("rows", int[].class).keep(ASTORE);
        int pages = code.getFrameField("pages", long[][].class).keep(ASTORE);
        int selected = code.getFrameField("selected", int.class).keep(ISTORE);
        Label fetch = code.jump(GOTO);

        Label exit = code.mark(top)
                .variable(ILOAD, Code.ROW)
                .variable(ILOAD, Code.COUNT)
                .jump(IF_ICMPGE);
        List<Value> values = shape.kernel().terms().stream().map(terms::compute).toList();
        switch (shape.kernel().kind()) {
            case SELECT, REFINE -> select(terms, values.get(0), rows, selected);
            case LOOKUP -> lookUp(values.get(0), rows, selected);
            case PROJECT -> project(values);
            case UPDATE, UPDATE_FEW, UPDATE_ONE ->
                new UpdateWriter(code, shape.kernel(), fetches, endings).write(values, rows, pages);
        }
        method.visitIincInsn(Code.ROW, 1);
        method.visitJumpInsn(GOTO, top);

        code.mark(end).mark(overflow).op(POP).mark(exit);
        endings.forEach(Runnable::run);
        code.variable(ALOAD, Code.FRAME).variable(ILOAD, selected).frameField(PUTFIELD, "selected", int.class);
        code.variable(ILOAD, Code.ROW).op(IRETURN);

        code.mark(fetch);
        fetches.forEach(Runnable::run);
        method.visitJumpInsn(GOTO, top);
        method.visitMaxs(0, 0);
    }

    /** Always writes the row's number and advances only if it passed, so that no branch depends on the data. */
    private void select(TermWriter terms, Value condition, int rows, int selected) {
        code.variable(ALOAD, rows).variable(ILOAD, selected);
        if (shape.kernel().kind() == Kernel.Kind.REFINE) {
            code.variable(ALOAD, rows).variable(ILOAD, Code.ROW).op(IALOAD, IASTORE);
        } else {
            code.variable(ILOAD, Code.ROW).op(IASTORE);
        }
        terms.pushIsKnownTo(condition, true).signBit().op(L2I);
        code.variable(ILOAD, selected).op(IADD).variable(ISTORE, selected);
    }

    private void lookUp(Value index, int entries, int all) {
        int table = code.reserve();
        fetches.add(() -> code.getFrameField("table", int[].class).variable(ASTORE, table));
        int entry =
                code.variable(ALOAD, table).push(index, false).op(L2I, IALOAD).keep(ISTORE);
        code.variable(ALOAD, entries)
                .variable(ILOAD, Code.ROW)
                .variable(ILOAD, entry)
                .op(IASTORE);
        code.variable(ILOAD, all).variable(ILOAD, entry).op(IOR).variable(ISTORE, all);
    }

    private void project(List<Value> values) {
        for (int i = 0; i < values.size(); i++) {
            Value value = values.get(i);
            if (value.held() == Value.Held.BYTES) {
                output(i).variable(ILOAD, Code.ROW).push(value, false);
                code.call(TextSlot.class, "store", VectorBuffer.class, int.class, byte[].class, int.class, int.class);
            } else {
                outputElement(i, "words").push(value, false);
                if (value.held() == Value.Held.DOUBLE) {
                    code.call(Double.class, "doubleToRawLongBits", double.class);
                }
                code.op(LASTORE);
            }
            if (value.held() == Value.Held.WIDE) {
                outputElement(i, "highs").variable(LLOAD, value.local()).op(LASTORE);
            }
            if (value.isNullable()) {
                outputElement(i, "nulls")
                        .variable(LLOAD, value.nullLocal())
                        .signBit()
                        .op(L2I, BASTORE);
            }
        }
    }

    private Code output(int output) {
        return code.getFrameField("outputs", VectorBuffer[].class)
                .constant(output)
                .op(AALOAD);
    }

    /** Pushes one of an output's arrays and the row. */
    private Code outputElement(int output, String array) {
        int local = code.reserve();
        fetches.add(() -> output(output).call(VectorBuffer.class, array).variable(ASTORE, local));
        return code.variable(ALOAD, local).variable(ILOAD, Code.ROW);
    }
}
