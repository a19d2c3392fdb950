package dev.anabranch.exchanges;

import static dev.anabranch.exchanges.KeyedRows.BY_KEY;
import static dev.anabranch.exchanges.KeyedRows.ON_KEY;
import static dev.anabranch.exchanges.KeyedRows.SCHEMA;
import static dev.anabranch.exchanges.KeyedRows.TIGHT;
import static dev.anabranch.exchanges.KeyedRows.sorted;
import static dev.anabranch.exchanges.KeyedRows.sortedRight;
import static dev.anabranch.exchanges.KeyedRows.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Plan;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.exchange.Routing;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(ints = {1, 4})
class SourceFailureTest {
    private static final String EXCHANGES = "dev.anabranch.exchanges.RoutingTest#exchanges";

    private enum Moment {
        FIRST_BATCH,
        LATER_BATCH,
        CLOSE
    }

    private final CheckedEngine engine;
    private final GeneratedSource rows = table(6, 200, row -> row / 20, BY_KEY);

    SourceFailureTest(int workers) {
        engine = CheckedEngine.withWorkers(workers);
    }

    @AfterEach
    void nothingLeaks() {
        engine.close();
        assertThat(rows.openReaders()).isZero();
    }

    /** A broadcast may feed only the right side of a join. */
    private static Plan through(Exchange exchange, TableSource source) {
        Plan moved = Plan.scan(source).exchange(exchange);
        return exchange.routing() == Routing.Blind.BROADCAST
                ? sortedRight(1, 200, row -> row).mergeJoin(moved, ON_KEY)
                : moved;
    }

    @ParameterizedTest
    @MethodSource(EXCHANGES)
    void whatASourceThrowsReachesTheReaderAsItself(Exchange exchange) {
        for (Moment moment : Moment.values()) {
            RuntimeException exception = new IllegalStateException("the source failed");
            Error error = new LinkageError("the source failed");
            Plan throwsException = through(exchange, failing(moment, () -> {
                throw exception;
            }));
            Plan throwsError = through(exchange, failing(moment, () -> {
                throw error;
            }));

            assertThatThrownBy(() -> engine.rows(throwsException, TIGHT))
                    .as("%s", moment)
                    .isSameAs(exception);
            assertThatThrownBy(() -> engine.rows(throwsError, TIGHT))
                    .as("%s", moment)
                    .isSameAs(error);
        }
    }

    @ParameterizedTest
    @MethodSource(EXCHANGES)
    void aSatisfiedLimitIsASuccess(Exchange exchange) {
        CheckedEngine.Result result = engine.run(through(exchange, rows).limit(3), TIGHT);

        assertThat(result.rows()).hasSize(3);
        assertThat(result.profile().state()).isEqualTo(QueryProfile.State.FINISHED);
    }

    @Test
    void aSourceThatLacksTheOrderItClaimsFailsByName() {
        Plan plan = sorted(4, 100, row -> row == 250 ? 0 : row)
                .exchange(Exchange.gather().merging(BY_KEY));

        assertBreaksItsOrder(plan);
    }

    @Test
    void splitsThatAreEachInOrderButOverlapFailWhicheverLanesReadThem() {
        // Each lane gets one split: none goes on before all have one.
        CompletableFuture<Boolean> allStarted = new CompletableFuture<>();
        Set<Integer> started = ConcurrentHashMap.newKeySet();
        Plan plan = sorted(3, 100, row -> row % 100)
                .apply(LaneOperator.of(lane -> {
                    Operator pass = Operator.mapping(lane.input(0), batch -> {
                        if (started.add(lane.lane()) && started.size() == 3) {
                            allStarted.complete(true);
                        }
                        return batch;
                    });
                    return () -> started.contains(lane.lane()) && !allStarted.isDone()
                            ? Step.await(allStarted, WaitReason.SOURCE)
                            : pass.step();
                }))
                .exchange(Exchange.gather().inSourceOrder())
                .orderBy(BY_KEY);

        assertBreaksItsOrder(plan);
    }

    private void assertBreaksItsOrder(Plan plan) {
        assertThatThrownBy(() -> engine.rows(plan, TIGHT))
                .isInstanceOfSatisfying(
                        QueryException.class, e -> assertThat(e.category()).isEqualTo(ErrorCategory.BROKEN_CONTRACT))
                .hasMessageContaining("the source GeneratedSource declares the order k");
    }

    /** The rows, but the fourth split fails, or the first if that is to be on the first batch. */
    private TableSource failing(Moment moment, Runnable failure) {
        return new TableSource() {
            @Override
            public Schema schema() {
                return SCHEMA;
            }

            @Override
            public List<SortKey> order() {
                return rows.order();
            }

            @Override
            public List<Split> splits(ScanRequest request) {
                List<Split> splits = new ArrayList<>(rows.splits(request));
                int index = moment == Moment.FIRST_BATCH ? 0 : 3;
                Split sound = splits.get(index);
                splits.set(index, () -> failing(sound.open(), moment, failure));
                return splits;
            }
        };
    }

    private static SplitReader failing(SplitReader reader, Moment moment, Runnable failure) {
        return new SplitReader() {
            private int batches;

            @Override
            public Batch next() {
                if (moment == Moment.FIRST_BATCH || (moment == Moment.LATER_BATCH && ++batches == 3)) {
                    failure.run();
                }
                return reader.next();
            }

            @Override
            public void close() {
                reader.close();
                if (moment == Moment.CLOSE) {
                    failure.run();
                }
            }
        };
    }
}
