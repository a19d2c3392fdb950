package dev.anabranch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.source.SplitReader;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever a host's code throws, wherever, reaches the reader as itself, after all that was opened is closed. */
class FailureTest extends EngineFixture {
    enum Place {
        SPLITS,
        OPEN_SPLIT,
        PENDING,
        FIRST_BATCH,
        LATER_BATCH,
        CLOSE_SPLIT,
        START,
        OPEN_SINK,
        STEP_SINK,
        CLOSE_SINK,
        OPEN,
        STEP,
        PAUSE,
        CLOSE,
        CLOSE_FACTORY
    }

    private static final List<UnaryOperator<Plan>> ABOVE = List.of(
            plan -> plan,
            plan -> plan.groupBy("n").aggregate(count()).orderBy(asc("n")),
            plan -> NumberSource.scan(2, 50).join(plan, on("n", "n")),
            plan -> plan.exchange(Exchange.hash(3, "n"))
                    .sortEachLane(asc("n"))
                    .exchange(Exchange.gather().merging(asc("n"))));

    private final AtomicInteger open = new AtomicInteger();
    private final AtomicBoolean isArmed = new AtomicBoolean();
    private volatile Place place;
    private volatile Throwable thrown;

    @SuppressWarnings("unchecked")
    private <T extends Throwable> void reach(Place reached) throws T {
        if (reached == place && isArmed.getAndSet(false)) {
            throw (T) thrown;
        }
    }

    private void opened(Place reached) {
        reach(reached);
        open.incrementAndGet();
    }

    private void closed(Place reached) {
        open.decrementAndGet();
        reach(reached);
    }

    private Plan scan() {
        return Plan.scan(new HostSource(NumberSource.SCHEMA, request -> {
            reach(Place.SPLITS);
            return Collections.nCopies(4, this::openSplit);
        }));
    }

    private SplitReader openSplit() {
        opened(Place.OPEN_SPLIT);
        return new SplitReader() {
            private int batches;

            @Override
            public CompletionStage<?> pending() {
                reach(Place.PENDING);
                return null;
            }

            @Override
            public Batch next() {
                reach(batches == 0 ? Place.FIRST_BATCH : Place.LATER_BATCH);
                return batches++ < 3 ? NumberSource.batch(1, 2, 3) : null;
            }

            @Override
            public void close() {
                closed(Place.CLOSE_SPLIT);
            }
        };
    }

    private OperatorFactory start(OperatorContext context) {
        opened(Place.START);
        context.memory().reserve(1_000);
        return new OperatorFactory() {
            @Override
            public Operator open(LaneContext lane) {
                return operator(Operator.mapping(lane.input(0), batch -> batch), Place.OPEN, Place.STEP, Place.CLOSE);
            }

            @Override
            public Operator openSink(int input, LaneContext lane) {
                Input rows = lane.input(0);
                return operator(
                        () -> rows.poll() == null ? rows.needOrDone() : Step.YIELD,
                        Place.OPEN_SINK,
                        Place.STEP_SINK,
                        Place.CLOSE_SINK);
            }

            @Override
            public void close() {
                closed(Place.CLOSE_FACTORY);
            }
        };
    }

    private Operator operator(Operator work, Place opening, Place stepping, Place closing) {
        opened(opening);
        return new Operator() {
            @Override
            public Step step() {
                reach(stepping);
                return work.step();
            }

            @Override
            public void pause() {
                reach(Place.PAUSE);
            }

            @Override
            public void close() {
                closed(closing);
            }
        };
    }

    @ParameterizedTest
    @EnumSource
    void theReaderGetsTheSameThrowableWithEverythingReleased(Place where) {
        use(Engine.builder().workers(2).slice(Duration.ZERO));
        Plan plan = scan().apply(
                        HostOperator.of(this::start)
                                .needing(Need.anyLane(), Need.anyLane().whole()),
                        scan());
        place = where;
        for (UnaryOperator<Plan> above : ABOVE) {
            for (Throwable failure :
                    List.of(new IllegalStateException(), new StackOverflowError(), new IOException())) {
                for (int lanes : new int[] {1, 5}) {
                    thrown = failure;
                    isArmed.set(true);
                    try (Query query = engine().start(above.apply(plan), lanes(lanes))) {
                        assertThatThrownBy(query::toList).isSameAs(failure);
                        assertThat(open).hasValue(0);
                        assertThat(engine().memoryInUse()).isZero();
                        assertThat(query.profile().state()).isEqualTo(QueryProfile.State.FAILED);
                    }
                }
            }
        }
        assertThat(checked.rows(plan, lanes(5))).hasSize(36);
    }

    @Test
    void theFirstFailureWinsAndStopsEndlessLanes() {
        RuntimeException first = new IllegalStateException("first");
        GeneratedSource endless = NumberSource.endless();
        Plan plan = Plan.scan(endless)
                .apply(HostOperator.of(context -> lane -> new Operator() {
                    @Override
                    public Step step() {
                        if (lane.lane() == 2) {
                            throw first;
                        }
                        return lane.input(0).poll() == null ? lane.input(0).need() : Step.YIELD;
                    }

                    @Override
                    public void close() {
                        throw new IllegalStateException("later");
                    }
                }));

        try (Query query = engine().start(plan, lanes(4))) {
            Iterator<Row> rows = query.rows().iterator();
            assertThatThrownBy(rows::hasNext).isSameAs(first);
            assertThatThrownBy(rows::hasNext).as("asking again").isSameAs(first);
            assertThat(endless.openReaders()).isZero();
        }
    }
}
