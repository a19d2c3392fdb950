package dev.anabranch.term;

import dev.anabranch.type.JavaValues;

/** Operations on dates and timestamps, in the variants that {@link Routine} describes. */
public final class Times {
    private Times() {}

    public static long dayOf(long micros) {
        return Math.floorDiv(micros, JavaValues.MICROS_PER_DAY);
    }
}
