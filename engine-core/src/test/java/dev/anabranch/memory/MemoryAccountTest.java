package dev.anabranch.memory;

import static dev.anabranch.error.ErrorCategory.OUT_OF_MEMORY;
import static dev.anabranch.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MemoryAccountTest {
    private static final int LIMIT = 1 << 20;

    private final MemoryAccount budget = MemoryAccount.budget(LIMIT);
    private final MemoryAccount query = budget.limitedTo(1000);
    private final MemoryAccount node = query.child();

    @AfterEach
    void closingReleasesWhatIsLeft() {
        node.close();
        query.close();
        assertThat(budget.usedBytes()).isZero();
    }

    @Test
    void memoryIsShortPastThreeQuartersAndARequestAboveTheLimitIsRefused() {
        node.reserve(750);
        assertThat(node.isShort()).isFalse();
        node.reserve(250);
        assertThat(node.isShort()).isTrue();
        assertThat(budget.isShort()).isFalse();
        assertRefused(OUT_OF_MEMORY, "the query's memory limit of 1000 bytes", () -> node.reserve(1001));
        node.release(600);

        assertThat(List.of(node, query, budget)).allSatisfy(account -> {
            assertThat(account.usedBytes()).isEqualTo(400);
            assertThat(account.peakBytes()).isEqualTo(1000);
        });
    }

    @Test
    void aRefusalByTheEngineNamesItsBudget() {
        assertRefused(
                OUT_OF_MEMORY,
                "the engine's memory budget",
                () -> budget.child().reserve(LIMIT + 1));
    }

    @Test
    void absurdSizesDoNotWrapAround() {
        node.reserve(1);
        assertRefused(OUT_OF_MEMORY, "outgrown", () -> node.reserve(Long.MAX_VALUE));
        assertThatIllegalArgumentException().isThrownBy(() -> node.reserve(-1));
        assertThat(budget.usedBytes()).isEqualTo(1);
    }

    @Test
    void aRequestThatIsRefusedNeverFailsAnotherThreads() {
        CompletableFuture<Void> greedy = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 2_000; i++) {
                assertRefused(OUT_OF_MEMORY, "outgrown", () -> budget.reserve(2 * LIMIT));
            }
        });
        while (!greedy.isDone()) {
            node.reserve(1);
            node.release(1);
        }
        greedy.join();
        assertThat(budget.peakBytes()).isLessThanOrEqualTo(1);
    }

    @Test
    void pagesAreReusedAsZerosUntilTheirRoomIsNeeded() {
        long[] page = budget.takeWords(MemoryAccount.PAGE_BYTES / Long.BYTES);
        page[5] = 1;
        budget.giveBack(page);
        assertThat(budget.takeWords(page.length)).isSameAs(page).containsOnly(0);
        budget.giveBack(page);

        budget.reserve(LIMIT);
        budget.release(LIMIT);
        long[] fresh = budget.takeWords(page.length);
        assertThat(fresh).isNotSameAs(page);
        budget.giveBack(fresh);
    }
}
