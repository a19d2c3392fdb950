package dev.anabranch.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Copies byte strings, short ones with no branch on their length, which would often be mispredicted. */
public final class TextCopy {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int SHORT = 4 * Long.BYTES;

    private TextCopy() {}

    /** Copies into the unused end of another array. It may overwrite bytes that follow the copy. */
    public static void append(byte[] source, int start, byte[] target, int at, int length) {
        if (length >= 0 && length <= SHORT && start <= source.length - SHORT && at <= target.length - SHORT) {
            copyWord(source, start, target, at);
            copyWord(source, start + Long.BYTES, target, at + Long.BYTES);
            copyWord(source, start + 2 * Long.BYTES, target, at + 2 * Long.BYTES);
            copyWord(source, start + 3 * Long.BYTES, target, at + 3 * Long.BYTES);
        } else {
            System.arraycopy(source, start, target, at, length);
        }
    }

    private static void copyWord(byte[] source, int start, byte[] target, int at) {
        WORDS.set(target, at, (long) WORDS.get(source, start));
    }
}
