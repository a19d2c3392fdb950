package dev.anabranch.testing;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;

/** Asserts that an action raises one of the engine's errors. */
public final class Refusals {
    private Refusals() {}

    public static void assertRefused(ErrorCategory category, String partOfMessage, Runnable action) {
        assertThatExceptionOfType(QueryException.class)
                .isThrownBy(action::run)
                .withMessageContaining(partOfMessage)
                .extracting(QueryException::category)
                .isEqualTo(category);
    }
}
