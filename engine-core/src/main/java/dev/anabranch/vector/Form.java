package dev.anabranch.vector;

/** How an array of values lies in memory. Any integer form may hold any fixed-width type whose values fit it. */
public enum Form {
    INT8(8),
    INT16(16),
    INT32(32),
    /** Also holds DOUBLE values, as their bits. */
    INT64(64),
    /** Two {@code long[]}: the low and the high halves. */
    INT128(128),
    FLOAT64(64),
    /** One {@code byte[]}, and the offsets at which values start and end in it. */
    BYTES(0);

    private final int bits;

    Form(int bits) {
        this.bits = bits;
    }

    public int bits() {
        return bits;
    }

    /** The narrowest form that holds every integer from {@code min} to {@code max}. */
    public static Form holding(long min, long max) {
        int bits = 65 - Long.numberOfLeadingZeros((min ^ (min >> 63)) | (max ^ (max >> 63)));
        return bits <= 8 ? INT8 : bits <= 16 ? INT16 : bits <= 32 ? INT32 : INT64;
    }
}
