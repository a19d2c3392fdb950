package dev.anabranch.diagnosing;

import static dev.anabranch.expression.Expressions.col;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;

/**
 * An engine whose clock moves only when a test says that work was done, and whose lanes take turns on the reader's thread.
 * So every time in a profile is exact.
 */
abstract class TimedEngine extends EngineFixture {
    final AtomicLong clock = new AtomicLong();

    /** Run one after another whenever no lane is runnable. */
    final Queue<Runnable> whenIdle = new ArrayDeque<>();

    @BeforeEach
    void useTheClock() {
        use(builder());
    }

    Engine.Builder builder() {
        return Engine.builder()
                .workers(0)
                .clock(clock::get)
                .fairScheduling(false)
                .whenIdle(() -> {
                    Objects.requireNonNull(whenIdle.poll(), "nothing is left that could wake a lane")
                            .run();
                    return true;
                });
    }

    void pass(long millis) {
        clock.addAndGet(millis * 1_000_000);
    }

    /** An operator that takes this long for each row, in any lane. */
    LaneOperator costing(long microsPerRow) {
        return LaneOperator.observing((lane, batch) -> clock.addAndGet(1000 * microsPerRow * batch.rowCount()));
    }

    /** A split whose reader has to wait this long before each of its batches. */
    Split waiting(long millis, Batch... batches) {
        return () -> new SplitReader() {
            private int given;
            private int arrived;

            @Override
            public @Nullable CompletionStage<?> pending() {
                if (arrived > given || given == batches.length) {
                    return null;
                }
                CompletableFuture<Boolean> rows = new CompletableFuture<>();
                whenIdle.add(() -> {
                    pass(millis);
                    arrived++;
                    rows.complete(true);
                });
                return rows;
            }

            @Override
            public @Nullable Batch next() {
                return given < batches.length ? batches[given++] : null;
            }
        };
    }

    QueryProfile profile(Plan plan, QueryOptions options) {
        try (Query query = engine().start(plan, options)) {
            query.batches().forEach(batch -> {});
            return query.profile();
        }
    }

    /** Sorted rows of one key through merging exchanges, which deadlock under {@link #tight} options. */
    static Plan deadlocking() {
        SortKey key = SortKey.asc("n");
        return Plan.scan(new GeneratedSource(NumberSource.SCHEMA, 1, 2_000, (index, row) -> row.setLong(0, 7), key))
                .exchange(Exchange.hash(2, "n").merging(key))
                .filter(col("n").times(2).gt(0))
                .exchange(Exchange.gather().merging(key));
    }

    static QueryOptions tight() {
        return QueryOptions.defaults()
                .withBatchRows(64)
                .withPageBytes(256)
                .withChannelDepth(1)
                .withOverflowAllowance(0);
    }
}
