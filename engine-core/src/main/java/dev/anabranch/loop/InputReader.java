package dev.anabranch.loop;

import static org.objectweb.asm.Opcodes.*;

import dev.anabranch.type.Type;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/** Writes the code that reads one input: its arrays once, before the loop, and then a value for each row. */
final class InputReader {
    private static final int ABSENT = -1;

    private final Code code;
    private final InputShape shape;
    private final boolean isDouble;
    private final int values;
    private final int companion;
    private final int nulls;
    private final int codes;
    private final int selection;
    private final int offset;
    private final @Nullable Value constant;
    private int rowPosition = ABSENT;

    /** Writes what comes before the loop. */
    InputReader(Code code, int index, InputShape shape, Type type) {
        this.code = code;
        this.shape = shape;
        isDouble = type.isDouble();
        int vector = code.getFrameField("inputs", Vector[].class)
                .constant(index)
                .op(AALOAD)
                .keep(ASTORE);
        int storage = code.variable(ALOAD, vector).call(Vector.class, "storage").keep(ASTORE);
        values = keepValues(code.variable(ALOAD, storage), shape.form());
        companion = switch (shape.form()) {
            case BYTES ->
                code.variable(ALOAD, storage).call(Storage.class, "offsets").keep(ASTORE);
            case INT128 ->
                code.variable(ALOAD, storage).call(Storage.class, "highs").keep(ASTORE);
            default -> ABSENT;
        };
        nulls = shape.nullable()
                ? code.variable(ALOAD, storage).call(Storage.class, "nulls").keep(ASTORE)
                : ABSENT;
        Form codeForm = shape.codes();
        codes = codeForm == null
                ? ABSENT
                : keepValues(code.variable(ALOAD, vector).call(Vector.class, "codes"), codeForm);
        selection = shape.selected()
                ? code.variable(ALOAD, vector).call(Vector.class, "selection").keep(ASTORE)
                : ABSENT;
        offset = code.variable(ALOAD, vector).call(Vector.class, "offset").keep(ISTORE);
        constant = shape.constant() ? valueAt(offset) : null;
    }

    private static int keepValues(Code withStorage, Form form) {
        Class<?> array = switch (form) {
            case INT8, BYTES -> byte[].class;
            case INT16 -> short[].class;
            case INT32 -> int[].class;
            case INT64, INT128 -> long[].class;
            case FLOAT64 -> double[].class;
        };
        return withStorage.call(Storage.class, "values").cast(array).keep(ASTORE);
    }

    /** Writes the read of the current row. */
    Value read(List<InputReader> all) {
        if (constant != null) {
            return constant;
        }
        int position = all.get(shape.leader()).rowPosition();
        Form codeForm = shape.codes();
        return valueAt(
                codeForm == null
                        ? position
                        : element(codes, position, loadOf(codeForm)).keep(ISTORE));
    }

    private int rowPosition() {
        if (rowPosition == ABSENT) {
            Code row = shape.selected() ? element(selection, Code.ROW, IALOAD) : code.variable(ILOAD, Code.ROW);
            rowPosition = row.variable(ILOAD, offset).op(IADD).keep(ISTORE);
        }
        return rowPosition;
    }

    private Value valueAt(int position) {
        int isNull = shape.nullable() ? nullAt(position) : Value.NEVER_NULL;
        Form form = shape.form();
        if (form == Form.BYTES) {
            int first = code.variable(ALOAD, values).keep(ASTORE);
            element(companion, position, IALOAD).keep(ISTORE);
            code.variable(ALOAD, companion)
                    .variable(ILOAD, position)
                    .op(ICONST_1, IADD, IALOAD)
                    .keep(ISTORE);
            return new Value(Value.Held.BYTES, first, isNull, Long.SIZE);
        } else if (form == Form.INT128) {
            int first = element(companion, position, LALOAD).keep(LSTORE);
            element(values, position, LALOAD).keep(LSTORE);
            return new Value(Value.Held.WIDE, first, isNull, form.bits());
        }
        element(values, position, loadOf(form));
        if (isDouble) {
            if (form == Form.INT64) {
                code.call(Double.class, "longBitsToDouble", long.class);
            }
            return new Value(Value.Held.DOUBLE, code.keep(DSTORE), isNull, Long.SIZE);
        }
        return new Value(Value.Held.LONG, (form == Form.INT64 ? code : code.op(I2L)).keep(LSTORE), isNull, form.bits());
    }

    /** The flags may be absent, since a site that has met NULLs keeps this code for batches without any. */
    private int nullAt(int position) {
        int isNull = code.op(LCONST_0).keep(LSTORE);
        Label none = code.variable(ALOAD, nulls).jump(IFNULL);
        element(nulls, position, BALOAD).op(I2L, LNEG).variable(LSTORE, isNull).mark(none);
        return isNull;
    }

    private Code element(int array, int index, int load) {
        return code.variable(ALOAD, array).variable(ILOAD, index).op(load);
    }

    private static int loadOf(Form form) {
        return switch (form) {
            case INT8, BYTES -> BALOAD;
            case INT16 -> SALOAD;
            case INT32 -> IALOAD;
            case INT64, INT128 -> LALOAD;
            case FLOAT64 -> DALOAD;
        };
    }
}
