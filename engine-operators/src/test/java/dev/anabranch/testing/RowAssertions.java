package dev.anabranch.testing;

import java.util.List;

/** Lends the kit's comparison of rows to the engine's other tests. */
public final class RowAssertions {
    private RowAssertions() {}

    public static void assertSame(
            Object what, List<List<Object>> actual, List<List<Object>> expected, boolean inOrder) {
        RowDiff exact = new RowDiff(0);
        String difference = inOrder ? exact.inOrder(actual, expected) : exact.inAnyOrder(actual, expected);
        if (difference != null) {
            throw new AssertionError(what + " " + difference);
        }
    }
}
