package dev.anabranch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.expression.Expression;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.RunMode;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CustomOperatorTest extends EngineFixture {
    private final Plan numbers = NumberSource.scan(8, 25);

    @Test
    void anOperatorThatSaysNothingGetsOneLaneAndEveryColumn() {
        Set<Object> seen = ConcurrentHashMap.newKeySet();
        class Plain implements OperatorDefinition {
            @Override
            public Schema outputSchema(List<Schema> inputs) {
                return inputs.get(0);
            }

            @Override
            public OperatorFactory start(OperatorContext context) {
                return lane -> {
                    seen.add(row(
                            lane.lane(),
                            lane.laneCount(),
                            context.inputSchema(0).names()));
                    return Operator.mapping(lane.input(0), batch -> batch);
                };
            }
        }
        Plan plan = numbers.withColumn("twice", col("n").times(2))
                .apply(new Plain())
                .aggregate(count());

        assertRows(plan, List.of(row(200L)));
        assertThat(seen).containsExactly(row(0, 1, List.of("n", "twice")));
        assertThat(plan.explain()).contains("Plain");
    }

    @Test
    void anOperatorWithoutInputsRunsOnce() {
        Plan plan = Plan.of(new OperatorDefinition() {
            @Override
            public Schema outputSchema(List<Schema> inputs) {
                return NumberSource.SCHEMA;
            }

            @Override
            public OperatorFactory start(OperatorContext context) {
                return lane ->
                        List.of(Step.emit(NumberSource.batch(0, 1)), Step.YIELD, Step.emit(Batch.of(0)), Step.DONE)
                                .iterator()::next;
            }
        });
        assertRows(plan, NumberSource.rows(0, 2));
    }

    /** Emits a batch of each unfinished input in turn. */
    private static Operator alternating(LaneContext lane) {
        Deque<Input> inputs = new ArrayDeque<>(List.of(lane.input(0), lane.input(1), lane.input(2)));
        return () -> {
            Input input = inputs.peek();
            if (input == null) {
                return Step.DONE;
            }
            Batch batch = input.poll();
            if (batch != null) {
                inputs.add(inputs.remove());
                return Step.emit(batch);
            } else if (!input.isFinished()) {
                return input.need();
            }
            inputs.remove();
            return Step.YIELD;
        };
    }

    @Test
    void anOperatorReadsSeveralInputsInTheOrderThatItChooses() {
        Expression n = col("n");
        for (Need need : List.of(Need.anyLane(), Need.oneLane(), Need.together(List.of("n")))) {
            Plan union = numbers.filter(n.lt(10))
                    .apply(
                            HostOperator.of(context -> CustomOperatorTest::alternating)
                                    .needing(need, need, need),
                            numbers.filter(n.between(10, 179)),
                            numbers.orderBy(desc("n")).limit(20));
            assertRows(union, NumberSource.rows(0, 200));
        }
    }

    @Test
    void everySinkHasFinishedBeforeTheOutputOpens() {
        HostOperator addTotal = HostOperator.of(context -> new OperatorFactory() {
                    private final LongAdder total = new LongAdder();

                    @Override
                    public Operator openSink(int input, LaneContext lane) {
                        Input rows = lane.input(0);
                        return () -> {
                            Batch batch = rows.poll();
                            total.add(batch == null ? 0 : (long) input * batch.rowCount());
                            return rows.needOrDone();
                        };
                    }

                    @Override
                    public Operator open(LaneContext lane) {
                        long sum = total.sum();
                        return Operator.mapping(
                                lane.input(0),
                                batch -> NumberSource.batch(IntStream.range(0, batch.rowCount())
                                        .mapToLong(row -> batch.column(0).getLong(row) + sum)
                                        .toArray()));
                    }
                })
                .needing(Need.anyLane(), Need.anyLane().whole(), Need.oneLane().whole());

        assertRows(numbers.apply(addTotal, numbers, NumberSource.scan(3, 1)), NumberSource.rows(206, 406));
    }

    @Test
    void closingOneInputEarlyStopsWhatFeedsIt() {
        GeneratedSource endless = NumberSource.endless();
        HostOperator afterFirstRow = HostOperator.of(context -> lane -> {
                    Input gate = lane.input(1);
                    Operator rest = Operator.mapping(lane.input(0), batch -> batch);
                    return () -> {
                        if (gate.poll() != null) {
                            gate.close();
                        }
                        return gate.isFinished() ? rest.step() : gate.need();
                    };
                })
                .needing(Need.oneLane(), Need.oneLane());

        assertRows(numbers.apply(afterFirstRow, Plan.scan(endless)), NumberSource.rows(0, 200));
        assertThat(endless.openReaders()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOperatorThatWaitsOrYieldsLeavesTheOnlyWorkerToOthers(boolean yields) {
        use(Engine.builder().workers(1));
        CompletableFuture<Void> ready = new CompletableFuture<>();
        AtomicInteger idleSteps = new AtomicInteger();
        Plan plan = numbers.apply(HostOperator.of(context -> lane -> {
            Operator rest = Operator.mapping(lane.input(0), batch -> batch);
            return () -> {
                if (ready.isDone()) {
                    return rest.step();
                }
                idleSteps.incrementAndGet();
                return yields ? Step.YIELD : Step.await(ready, WaitReason.SOURCE);
            };
        }));

        try (Query query = engine().start(plan, lanes(3))) {
            awaitUntil(() -> idleSteps.get() >= 3);
            assertThat(checked.rows(numbers)).hasSize(200);
            ready.complete(null);
            assertThat(query.toList()).hasSize(200);
        }
        assertThat(idleSteps.get()).isBetween(3, yields ? Integer.MAX_VALUE : 6);
    }

    @Test
    void anOperatorIsToldToSpillWhileItsOutputIsFull() {
        long mebibyte = 1 << 20;
        use(Engine.builder().workers(1).memoryBudget(20 * mebibyte));
        AtomicLong held = new AtomicLong(12 * mebibyte);
        Plan hoarding = Plan.scan(NumberSource.endless()).apply(HostOperator.of(context -> lane -> {
            context.memory().reserve(held.get());
            Operator rows = Operator.mapping(lane.input(0), batch -> batch);
            return new Operator() {
                @Override
                public Step step() {
                    return rows.step();
                }

                @Override
                public long spillableBytes() {
                    return held.get();
                }

                @Override
                public void spill() {
                    held.addAndGet(-mebibyte);
                    context.memory().release(mebibyte);
                }
            };
        }));
        Plan greedy = NumberSource.scan(1, 16)
                .apply(HostOperator.of(context -> lane -> Operator.mapping(lane.input(0), batch -> {
                    context.memory().reserve(mebibyte);
                    return batch;
                })));

        try (Query paused = engine().start(hoarding, lanes(1))) {
            awaitParked(paused);
            assertThat(held).hasValue(12 * mebibyte);

            assertThat(checked.rows(greedy, lanes(1).withBatchRows(1))).hasSize(16);

            assertThat(held.get()).isLessThan(4 * mebibyte);
            Iterator<Row> rows = paused.rows().iterator();
            assertThat(LongStream.range(0, 100_000).allMatch(n -> rows.next().getLong("n") == n))
                    .isTrue();
        }
    }

    @Test
    void countersAndGaugesShowInTheProfile() {
        Plan plan = numbers.apply(HostOperator.of(context -> {
            context.gauge("model version", () -> 7);
            return lane -> Operator.mapping(lane.input(0), batch -> {
                context.counter("rows scored").add(10L * batch.rowCount());
                return batch;
            });
        }));

        QueryProfile profile = checked.run(plan, lanes(4)).profile();

        assertThat(node(profile, "custom").counters()).isEqualTo(Map.of("model version", 7L, "rows scored", 2_000L));
        assertThat(profile.toString()).contains("model version 7, rows scored 2,000");
    }

    static Stream<UnaryOperator<Plan>> needingFewRows() {
        return Stream.of(
                plan -> plan.limit(0),
                plan -> plan.limit(1),
                plan -> plan.orderBy(asc("n")).limit(0),
                plan -> plan.groupBy("n").aggregate().limit(0),
                plan -> plan.exchange(Exchange.hash(3, "n")).limit(1),
                plan -> plan.filter(lit(false)).aggregate(count()),
                plan -> plan.join(NumberSource.scan(0, 0), on("n", "n")),
                plan -> NumberSource.scan(0, 0).mergeJoin(plan, on("n", "n")));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("needingFewRows")
    void anOperatorWithSideEffectsSeesEachRowExactlyOnce(UnaryOperator<Plan> above) {
        Queue<List<Object>> written = new ConcurrentLinkedQueue<>();
        Plan writer = numbers.apply(HostOperator.observing(batch -> IntStream.range(0, batch.rowCount())
                        .forEach(i -> written.add(row(batch.column(0).get(i)))))
                .writing());

        for (RunMode mode : RunMode.values()) {
            written.clear();
            assertThat(checked.rows(
                            above.apply(writer),
                            mode.options().withPageBytes(16).withChannelDepth(1)))
                    .hasSizeLessThan(2);
            PlainSql.assertSameRows(mode, List.copyOf(written), NumberSource.rows(0, 200));
        }
    }

    @Test
    void anOperatorWithSideEffectsRunsOnceHoweverOftenItIsUsed() {
        LongAdder written = new LongAdder();
        Plan writer = numbers.apply(
                HostOperator.observing(batch -> written.add(batch.rowCount())).writing());

        assertThat(checked.rows(writer.join(writer.limit(1), on("n", "n")), lanes(3)))
                .hasSize(1);
        assertThat(written.sum()).isEqualTo(200);
    }

    static Stream<Arguments> brokenOperators() {
        return Stream.of(
                Arguments.of("returned null", (OperatorFactory) lane -> () -> null),
                Arguments.of("0 columns instead of [n]", (OperatorFactory) lane -> () -> Step.emit(Batch.of(1))),
                Arguments.of("no streaming input 1", (OperatorFactory) lane -> lane.input(1)::need));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("brokenOperators")
    void aBrokenContractIsAnErrorThatNamesTheOperator(String problem, OperatorFactory factory) {
        assertFails(
                        ErrorCategory.BROKEN_CONTRACT,
                        () -> checked.rows(numbers.apply(HostOperator.of(context -> factory))))
                .hasMessageContainingAll(problem, "#1 custom");
    }
}
