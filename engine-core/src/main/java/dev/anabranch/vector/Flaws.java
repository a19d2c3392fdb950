package dev.anabranch.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds what is wrong with the places that a vector's rows refer to. The loops over consecutive rows do not branch, and
 * bring into the cache what is about to be read anyway.
 */
final class Flaws {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final long EACH_BYTE = 0x0101010101010101L;

    private Flaws() {}

    /** See {@link Vector#flaw}. */
    static @Nullable String of(Vector vector, int rowCount) {
        Dictionary dictionary = vector.dictionary();
        Storage first = Objects.requireNonNullElse(vector.codes(), vector.storage());
        if (dictionary != null && !dictionary.hasSoundOffsets()) {
            return "a dictionary with " + badOffsets(vector.storage());
        }
        int[] selection = vector.selection();
        if (selection == null) {
            return inRun(first, vector.offset(), vector.isConstant() ? 1 : rowCount, dictionary);
        }
        for (int row = 0; row < rowCount; row++) {
            String flaw = inRun(first, vector.offset() + selection[row], 1, dictionary);
            if (flaw != null) {
                return flaw;
            }
        }
        return null;
    }

    /** Checks consecutive values, or codes if there is a dictionary. */
    private static @Nullable String inRun(Storage storage, int from, int count, @Nullable Dictionary dictionary) {
        if (from < 0 || from > storage.length() - count) {
            return "a row at position " + from + " of " + storage.length();
        } else if (dictionary != null) {
            return storage.checkedMax() < dictionary.size() || codesFit(storage, from, count, dictionary.size())
                    ? null
                    : "a code outside its dictionary of " + dictionary.size() + " entries";
        }
        return offsetsRise(storage, from, count) ? null : badOffsets(storage);
    }

    private static String badOffsets(Storage storage) {
        return "offsets that fall, or lie outside their " + ((byte[]) storage.values()).length + " bytes";
    }

    /** True too for a form without offsets. */
    static boolean offsetsRise(Storage storage, int from, int count) {
        if (storage.form() != Form.BYTES || storage.checkedMax() != Storage.UNCHECKED) {
            return true;
        }
        int[] offsets = storage.offsets();
        int last = offsets[from + count];
        int signs = last | (((byte[]) storage.values()).length - last);
        for (int i = from; i < from + count; i++) {
            signs |= offsets[i] | (offsets[i + 1] - offsets[i]);
        }
        return signs >= 0;
    }

    private static boolean codesFit(Storage codes, int from, int count, int size) {
        int last = size - 1;
        int signs = 0;
        if (codes.values() instanceof int[] ints) {
            for (int i = from; i < from + count; i++) {
                signs |= ints[i] | (last - ints[i]);
            }
        } else if (codes.values() instanceof short[] shorts) {
            for (int i = from; i < from + count; i++) {
                signs |= shorts[i] | (last - shorts[i]);
            }
        } else {
            return bytesFit((byte[]) codes.values(), from, from + count, last);
        }
        return signs >= 0;
    }

    /** Eight at a time: a code that is too large gains its sign bit, and only one that has it already can carry. */
    private static boolean bytesFit(byte[] codes, int from, int to, int last) {
        long gaps = Math.max(0, Byte.MAX_VALUE - last) * EACH_BYTE;
        long signs = 0;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(codes, at);
            signs |= word | (word + gaps);
        }
        for (; at < to; at++) {
            signs |= (codes[at] | (last - codes[at])) >> 31;
        }
        return (signs & (EACH_BYTE << 7)) == 0;
    }
}
