package dev.anabranch.store;

import dev.anabranch.memory.MemoryAccount;

/** Where a row starts in a store: a page and a word in it, packed into an {@code int} that is never negative. */
public final class Address {
    /** No row. */
    public static final int NONE = -1;

    static final int PAGE_WORDS = MemoryAccount.PAGE_BYTES / Long.BYTES;
    private static final int WORD_BITS = Integer.numberOfTrailingZeros(PAGE_WORDS);
    static final int MAX_PAGES = (1 << (31 - WORD_BITS)) - 1;

    private Address() {}

    public static int of(int page, int word) {
        return (page << WORD_BITS) + word;
    }

    public static int page(int address) {
        return address >>> WORD_BITS;
    }

    public static int word(int address) {
        return address & (PAGE_WORDS - 1);
    }
}
