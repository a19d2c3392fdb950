package dev.anabranch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.function.Aggregates.count;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.NumberSource;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closes that meet a query at any point from its start to its end: it gives all its rows or says it was cancelled. */
class RacingCloseTest {
    private static final int ROUNDS = 150;
    private static final int ROWS = 600;
    private static final QueryOptions OPTIONS =
            QueryOptions.defaults().withForcedLanes(3).withBatchRows(50).withChannelDepth(1);

    private final GeneratedSource source = NumberSource.of(6, ROWS / 6);
    private final Plan groups = Plan.scan(source).groupBy("n").aggregate(count());
    private final Plan plan = groups.join(groups.select("n"), on("n", "n"));

    @AfterEach
    void noReaderIsLeftOpen() {
        assertThat(source.openReaders()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aQueryIsClosedByTwoThreadsWhileAThirdReadsIt(int workers) {
        SplittableRandom random = new SplittableRandom(workers);
        try (CheckedEngine checked = CheckedEngine.withWorkers(workers)) {
            for (int round = 0; round < ROUNDS; round++) {
                Query query = checked.engine().start(plan, OPTIONS);
                AtomicInteger read = new AtomicInteger();
                race(query::close, read, random, () -> readAllOrBeCancelled(query, read));
                assertThat(checked.engine().memoryInUse()).isZero();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void anEngineIsClosedByTwoThreadsWhileAThirdStartsAndReadsAQuery(int workers) {
        SplittableRandom random = new SplittableRandom(workers);
        for (int round = 0; round < ROUNDS; round++) {
            Engine engine = Engine.builder().workers(workers).build();
            AtomicInteger read = new AtomicInteger();
            race(engine::close, read, random, () -> {
                try (Query query = engine.start(plan, OPTIONS)) {
                    readAllOrBeCancelled(query, read);
                } catch (IllegalStateException e) {
                    assertThat(e).hasMessage("the engine is closed");
                }
            });
            assertThat(engine.memoryInUse()).isZero();
        }
    }

    /** The closers set off together: at once, or when some or all of the rows have been read. */
    private static void race(Runnable close, AtomicInteger read, SplittableRandom random, Runnable reader) {
        int afterRows = random.nextBoolean() ? 0 : random.nextBoolean() ? ROWS : random.nextInt(ROWS);
        Runnable closer = () -> {
            while (read.get() < afterRows) {
                Thread.onSpinWait();
            }
            close.run();
        };
        List<CompletableFuture<Void>> closers = Stream.of(closer, closer)
                .map(task -> CompletableFuture.runAsync(task, each -> new Thread(each).start()))
                .toList();
        try {
            reader.run();
        } finally {
            read.set(ROWS);
            closers.forEach(CompletableFuture::join);
        }
    }

    private static void readAllOrBeCancelled(Query query, AtomicInteger read) {
        try {
            query.batches().forEach(batch -> read.addAndGet(batch.rowCount()));
            assertThat(read).hasValue(ROWS);
        } catch (QueryException e) {
            assertThat(e.category()).isEqualTo(ErrorCategory.CANCELLED);
        }
    }
}
