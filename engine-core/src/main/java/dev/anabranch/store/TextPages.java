package dev.anabranch.store;

import dev.anabranch.error.Limits;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.vector.TextCopy;
import java.util.Arrays;

/** The byte strings of a store. Each is known by a word that packs its page, start and length; 0 is the empty one. */
final class TextPages {
    private static final int FIRST_PAGE_BYTES = 256;
    private static final int LENGTH_BITS = 28;
    private static final int START_BITS = 16;
    private static final int MAX_PAGES = 1 << (Long.SIZE - LENGTH_BITS - START_BITS);
    private static final byte[] EMPTY = {};

    /** A longer string gets a page of its own, so that no page is left mostly unused. */
    private static final int MAX_SHARED_LENGTH = MemoryAccount.PAGE_BYTES / 8;

    private final MemoryAccount memory;
    private byte[][] pages = {};
    private int pageCount;
    private byte[] open = EMPTY;
    private int openIndex;
    private int openUsed;
    private long bytes;

    TextPages(MemoryAccount memory) {
        this.memory = memory;
    }

    static int start(long reference) {
        return (int) (reference >>> LENGTH_BITS) & ((1 << START_BITS) - 1);
    }

    static int length(long reference) {
        return (int) reference & ((1 << LENGTH_BITS) - 1);
    }

    byte[] page(long reference) {
        return reference == 0 ? EMPTY : pages[(int) (reference >>> (LENGTH_BITS + START_BITS))];
    }

    long bytes() {
        return bytes;
    }

    long add(byte[] source, int start, int end) {
        int length = end - start;
        if (length == 0) {
            return 0;
        } else if (length > MAX_SHARED_LENGTH) {
            Limits.VALUE_BYTES.check(length);
            System.arraycopy(source, start, addPage(length), 0, length);
            return reference(pageCount - 1, 0, length);
        }
        if (open.length - openUsed < length) {
            open = addPage(
                    Math.max(length, Math.min(MemoryAccount.PAGE_BYTES, Math.max(FIRST_PAGE_BYTES, 2 * open.length))));
            openIndex = pageCount - 1;
            openUsed = 0;
        }
        TextCopy.append(source, start, open, openUsed, length);
        openUsed += length;
        return reference(openIndex, openUsed - length, length);
    }

    private static long reference(long page, long start, int length) {
        return (((page << START_BITS) | start) << LENGTH_BITS) | length;
    }

    private byte[] addPage(int length) {
        RowStore.requireRoom(pageCount < MAX_PAGES);
        byte[] page = memory.takeBytes(length);
        if (pageCount == pages.length) {
            pages = Arrays.copyOf(pages, Math.max(4, 2 * pageCount));
        }
        pages[pageCount++] = page;
        bytes += length;
        return page;
    }

    void clear() {
        for (int i = 0; i < pageCount; i++) {
            memory.giveBack(pages[i]);
        }
        pages = new byte[0][];
        pageCount = 0;
        open = EMPTY;
        openUsed = 0;
        bytes = 0;
    }
}
