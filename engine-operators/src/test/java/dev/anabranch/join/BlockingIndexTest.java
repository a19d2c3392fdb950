package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.source.Blocking;
import dev.anabranch.source.TableIndex;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.RowWriter;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BlockingIndexTest extends EngineFixture {
    private final CountDownLatch entered = new CountDownLatch(1);
    private final CountDownLatch mayReturn = new CountDownLatch(1);
    private final AtomicInteger openCursors = new AtomicInteger();

    /** Looks up the numbers below 100 in an index that has key {@code n} with the values from 1 to {@code n % 3}. */
    private Plan lookUp(Blocking blocking, Runnable onSeek) {
        TableIndex index = new TableIndex() {
            @Override
            public Schema schema() {
                return Schema.of(Column.notNull("n", Type.BIGINT), Column.notNull("v", Type.BIGINT));
            }

            @Override
            public List<String> keys() {
                return List.of("n");
            }

            @Override
            public Blocking blocking() {
                return blocking;
            }

            @Override
            public Cursor open() {
                openCursors.incrementAndGet();
                return new Cursor() {
                    private long remaining;

                    @Override
                    public void seek(Row key) {
                        onSeek.run();
                        remaining = key.getLong("n") % 3;
                    }

                    @Override
                    public boolean next(RowWriter row) {
                        row.setLong(1, remaining);
                        return remaining-- > 0;
                    }

                    @Override
                    public void close() {
                        openCursors.decrementAndGet();
                    }
                };
            }
        };
        return NumberSource.scan(2, 50).join(index, on("n", "n"));
    }

    private void block() {
        entered.countDown();
        try {
            mayReturn.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @AfterEach
    void everyCursorIsClosed() {
        assertThat(openCursors).hasValue(0);
    }

    @Test
    void givesEveryMatch() {
        assertRows(
                lookUp(Blocking.UNINTERRUPTIBLY, () -> {}),
                LongStream.range(0, 100)
                        .boxed()
                        .flatMap(n -> LongStream.rangeClosed(1, n % 3).mapToObj(v -> row(n, v)))
                        .toList());
    }

    @Test
    void aBlockedLookupHoldsUpNoWorker() throws InterruptedException {
        use(Engine.builder().workers(1));
        try (Query query = engine().start(lookUp(Blocking.UNINTERRUPTIBLY, this::block))) {
            entered.await();
            assertThat(checked.rows(NumberSource.scan(2, 2), lanes(2))).hasSize(4);
            mayReturn.countDown();
            assertThat(query.toList()).hasSize(99);
        }
    }

    @Test
    void cancellingInterruptsALookupThatAllowsIt() throws InterruptedException {
        try (Query query = engine().start(lookUp(Blocking.INTERRUPTIBLY, this::block))) {
            entered.await();
            query.cancel();
            assertFails(ErrorCategory.CANCELLED, query::toList);
        }
    }

    @Test
    void whatALookupThrowsReachesTheReader() {
        RuntimeException failure = new IllegalStateException("the index is corrupt");
        Plan plan = lookUp(Blocking.UNINTERRUPTIBLY, () -> {
            throw failure;
        });

        assertThatThrownBy(() -> checked.rows(plan)).isSameAs(failure);
    }
}
