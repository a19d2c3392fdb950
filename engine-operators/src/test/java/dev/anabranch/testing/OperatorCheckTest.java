package dev.anabranch.testing;

import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.MappingDefinition;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Vector;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each check of the kit catches an operator that is broken in just that way. */
class OperatorCheckTest {
    private static final Schema N = NumberSource.SCHEMA;
    private static final List<Long> ROWS = List.of(5L, 1L, 4L, 1L, 300L, 9L, 2L, 6L, 5L, 3L);

    private static OperatorCheck check(OperatorDefinition definition) {
        return OperatorCheck.of(definition).input(N, ROWS);
    }

    private static AbstractThrowableAssert<?, ?> assertCaught(OperatorCheck check, List<?> expected, String... parts) {
        return assertThatThrownBy(() -> check.produces(expected))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(parts);
    }

    /** For an operator that should pass its rows on. */
    private static void assertCaught(OperatorDefinition definition, String... parts) {
        assertCaught(check(definition), ROWS, parts);
    }

    private static HostOperator perLane(Function<Input, Operator> open) {
        return HostOperator.of(context -> lane -> open.apply(lane.input(0)));
    }

    private static HostOperator mapping(UnaryOperator<Batch> map) {
        return perLane(input -> Operator.mapping(input, map));
    }

    private static long[] values(Batch batch) {
        long[] values = new long[batch.rowCount()];
        batch.column(0).readLongs(values.length, values);
        return values;
    }

    /** Holds copies of all rows until its input ends. */
    private static class Holding implements Operator {
        final List<Long> held = new ArrayList<>();
        private final Input input;

        Holding(Input input) {
            this.input = input;
        }

        @Override
        public Step step() {
            Batch batch = input.poll();
            if (batch != null) {
                LongStream.of(values(batch)).forEach(held::add);
            }
            return !input.isFinished() ? input.need() : held.isEmpty() ? Step.DONE : Step.emit(take());
        }

        Batch take() {
            return NumberSource.batch(held.remove(0));
        }
    }

    @Test
    void aRightOperatorPassesAfterMeetingEveryFormCutAndNumberOfLanes() {
        Set<String> seen = new HashSet<>();
        Set<List<Integer>> cuts = new HashSet<>();
        HostOperator observer = HostOperator.of(context -> lane -> {
            List<Integer> sizes = new ArrayList<>();
            seen.add(lane.laneCount() + " lanes");
            return Operator.mapping(lane.input(0), batch -> {
                Vector column = batch.column(0);
                seen.add(column.storage().form().name());
                seen.add(column.isConstant() ? "constant" : column.dictionary() != null ? "coded" : "direct");
                seen.add(column.selection() != null ? "selected" : column.offset() > 0 ? "offset" : "flat");
                sizes.add(batch.rowCount());
                if (sizes.stream().mapToInt(size -> size).sum() == 5) {
                    cuts.add(List.copyOf(sizes));
                }
                return batch;
            });
        });

        OperatorCheck.of(observer).input(N, List.of(1, 2, 3, 4, 5)).produces(List.of(5, 4, 3, 2, 1));

        assertThat(cuts).hasSize(16);
        assertThat(seen).contains("1 lanes", "2 lanes", "7 lanes", "INT8", "INT16", "INT32", "INT64");
        assertThat(seen).contains("constant", "coded", "selected", "offset", "flat");
    }

    @Test
    void wrongRowsAreShownWithTheModeTheSeedAndTheInput() {
        assertCaught(
                        OperatorCheck.of(mapping(batch -> batch)).seed(7).input(N, List.of(1, 2)),
                        List.of(2, 3),
                        "wrong rows")
                .hasMessage("""
                        custom gave wrong rows
                          missing:
                            [3]
                          unexpected:
                            [1]
                          mode: plain
                          seed: 7
                          input 0 [n]:
                            [1]
                            [2]""");
    }

    @Test
    void aFaultAtOneBatchBoundaryIsFound() {
        assertCaught(mapping(batch -> batch.rowCount() == 7 ? batch.slice(0, 6) : batch), "cut before the rows [3]");
    }

    @Test
    void assumingAPhysicalFormIsFound() {
        assertCaught(
                        check(mapping(batch -> NumberSource.batch(
                                (long[]) batch.column(0).storage().values()))),
                        ROWS,
                        "threw java.lang.ClassCastException",
                        "the form INT8")
                .hasCauseInstanceOf(ClassCastException.class);
        assertCaught(
                mapping(batch -> batch.column(0).dictionary() != null
                                || batch.column(0).offset() > 0
                        ? batch
                        : Batch.of(
                                        batch.rowCount(),
                                        Vector.of(Type.BIGINT, batch.column(0).storage()))
                                .slice(0, batch.column(0).selection() == null ? batch.rowCount() : 1)),
                "the form SELECTED");
    }

    @Test
    void dependingOnTheOrderOfRowsIsFound() {
        HostOperator first = perLane(input -> new Holding(input) {
            @Override
            Batch take() {
                Batch batch = super.take();
                held.clear();
                return batch;
            }
        });
        assertCaught(check(first.needing(Need.oneLane())), List.of(5), "rows reversed");
    }

    @Test
    void dependingOnWhichInputArrivesFirstIsFound() {
        HostOperator firstToFinish = HostOperator.of(context -> new OperatorFactory() {
            private final List<Integer> finished = new ArrayList<>();

            @Override
            public Operator openSink(int input, LaneContext lane) {
                AtomicInteger delay = new AtomicInteger(100 * input);
                return () -> {
                    if (delay.getAndDecrement() > 0) {
                        return Step.YIELD;
                    }
                    Input rows = lane.input(0);
                    rows.poll();
                    if (rows.isFinished()) {
                        finished.add(input);
                    }
                    return rows.needOrDone();
                };
            }

            @Override
            public Operator open(LaneContext lane) {
                Iterator<Step> steps = List.of(Step.emit(NumberSource.batch(finished.get(0))), Step.DONE)
                        .iterator();
                return steps::next;
            }
        });
        // The second input is so much slower that it otherwise always finishes last.
        OperatorCheck uneven = OperatorCheck.of(firstToFinish.needing(
                        Need.oneLane().whole(), Need.oneLane().whole()))
                .input(N, List.of(1))
                .input(N, List.of(2));
        assertCaught(uneven, List.of(0), "input 0 arriving last");
    }

    @Test
    void failingOnEmptyInputIsFound() {
        HostOperator needsARow = perLane(input -> new Holding(input) {
            private boolean hasEmitted;

            @Override
            public Step step() {
                Step step = super.step();
                hasEmitted |= step instanceof Step.Emit;
                return step.equals(Step.DONE) && !hasEmitted ? Step.emit(take()) : step;
            }
        });
        assertCaught(needsARow.needing(Need.oneLane()), "IndexOutOfBounds", "mode: empty input");
    }

    @Test
    void keepingABorrowedBatchIsFound() {
        HostOperator keeper = perLane(input -> {
            Deque<Batch> kept = new ArrayDeque<>();
            return () -> {
                Optional.ofNullable(input.poll()).ifPresent(kept::add);
                return !input.isFinished() ? input.need() : kept.isEmpty() ? Step.DONE : Step.emit(kept.remove());
            };
        });
        assertCaught(keeper, "likely cause: it kept a borrowed batch");
    }

    @Test
    void changingABorrowedBatchIsFound() {
        assertCaught(
                mapping(batch -> {
                    Arrays.sort((long[]) batch.column(0).storage().values());
                    return batch;
                }),
                "changed a batch that it had only borrowed");
    }

    @Test
    void stepsWithoutProgressOrEndAreFound() {
        assertCaught(perLane(input -> () -> Step.YIELD), "makes no progress");
        assertCaught(perLane(input -> input::need), "makes no progress");
        assertCaught(perLane(input -> () -> Step.emit(NumberSource.batch(new long[1000]))), "does not end");
    }

    @Test
    void aWaitThatNeverEndsIsFound() {
        HostOperator waiting = perLane(input -> () -> Step.await(new CompletableFuture<>(), WaitReason.BARRIER));
        assertCaught(check(waiting).patience(Duration.ZERO), ROWS, "waited for something that did not come", "BARRIER");
    }

    @Test
    void aWaitThatAnotherThreadEndsPasses() {
        LongAdder waits = new LongAdder();
        HostOperator waiting = perLane(input -> {
            CompletableFuture<?> ready = CompletableFuture.runAsync(waits::increment);
            Operator passing = Operator.mapping(input, batch -> batch);
            return () -> ready.isDone() ? passing.step() : Step.await(ready, WaitReason.SOURCE);
        });
        check(waiting).mostRunsOfEachKind(1).produces(ROWS);
        assertThat(waits.sum()).isPositive();
    }

    @Test
    void aFalseClaimOfOrderIsFound() {
        LaneOperator negating = LaneOperator.of(lane -> Operator.mapping(
                lane.input(0),
                batch -> NumberSource.batch(
                        LongStream.of(values(batch)).map(n -> -n).toArray())));
        assertCaught(check(negating), ROWS.stream().map(n -> -n).toList(), "claims the order n, but one lane gave");
    }

    @Test
    void aFalseClaimOfPartitioningIsFound() {
        record Halving() implements MappingDefinition {
            @Override
            public Schema outputSchema(Schema input) {
                return input;
            }

            @Override
            public Layout gives(List<Layout> inputs) {
                return inputs.get(0);
            }

            @Override
            public UnaryOperator<Batch> newMapper(OperatorContext context) {
                return batch -> NumberSource.batch(
                        LongStream.of(values(batch)).map(n -> n / 2).toArray());
            }
        }
        assertCaught(check(new Halving()), ROWS.stream().map(n -> n / 2).toList(), "to be hashed by [n], but the key");
    }

    @Test
    void aFalseClaimOfSourceOrderIsFound() {
        assertCaught(LaneOperator.of(lane -> new Holding(lane.input(0))), "claims to keep source order");
    }

    @Test
    void aNeedThatIsTooWeakIsFound() {
        HostOperator distinct = perLane(input -> {
            Set<Long> seen = new HashSet<>();
            return Operator.mapping(
                    input,
                    batch -> NumberSource.batch(
                            LongStream.of(values(batch)).filter(seen::add).toArray()));
        });
        List<Long> expected = ROWS.stream().distinct().toList();

        assertCaught(check(distinct), expected, "likely cause: it passes in one lane");
        check(distinct.needing(Need.together(List.of("n"))))
                .mostRunsOfEachKind(5)
                .produces(expected);
    }

    @Test
    void stateThatLanesShareByMistakeIsFound() {
        HostOperator sharedBuffer = HostOperator.of(context -> {
            BatchBuffer buffer = new BatchBuffer(N);
            return lane -> Operator.mapping(lane.input(0), batch -> {
                buffer.clear();
                buffer.append(batch, null, 0, batch.rowCount());
                return buffer.batch();
            });
        });
        HostOperator sharedOperator = HostOperator.of(context -> {
            AtomicReference<Operator> only = new AtomicReference<>();
            return lane -> only.updateAndGet(made -> made != null ? made : new Holding(lane.input(0)));
        });

        assertCaught(sharedBuffer, "is a buffer shared between lanes?", "2 lanes");
        assertCaught(sharedOperator, "gave two lanes the same Operator");
    }

    @Test
    void stateThatOutlivesItsQueryIsFound() {
        Set<Long> seen = new HashSet<>();
        HostOperator distinct = mapping(batch -> NumberSource.batch(
                LongStream.of(values(batch)).filter(seen::add).toArray()));
        List<Long> expected = ROWS.stream().distinct().toList();

        assertCaught(check(distinct), expected, "keeps state from one query to the next");
        check(distinct.needing(Need.oneLane()))
                .beforeEachRun(seen::clear)
                .mostRunsOfEachKind(2)
                .produces(expected);
    }

    private static HostOperator spilling(Consumer<List<Long>> spill) {
        return perLane(input -> new Holding(input) {
            @Override
            public long spillableBytes() {
                return 8L * held.size();
            }

            @Override
            public void spill() {
                spill.accept(held);
            }
        });
    }

    @Test
    void spillingThatLosesRowsOrFreesNothingIsFound() {
        assertCaught(spilling(List::clear), "a spill at every chance", "likely cause: spilling");
        assertCaught(spilling(held -> {}), "spillable bytes after");
    }

    @Test
    void spillingABatchThatIsOnLoanIsFound() {
        HostOperator clearing = perLane(input -> new Operator() {
            private long[] out = {0};

            @Override
            public Step step() {
                Batch batch = input.poll();
                out = batch == null ? out : values(batch);
                return batch == null ? input.needOrDone() : Step.emit(NumberSource.batch(out));
            }

            @Override
            public long spillableBytes() {
                return out[0];
            }

            @Override
            public void spill() {
                out[0] = 0;
            }
        });
        assertCaught(clearing, "changed the batch that it had emitted, by spilling");
    }

    @Test
    void memoryThatIsLeakedOrReleasedTwiceIsFound() {
        Function<Consumer<MemoryAccount>, HostOperator> eachBatch =
                action -> HostOperator.of(context -> lane -> Operator.mapping(lane.input(0), batch -> {
                    action.accept(context.memory());
                    return batch;
                }));

        assertCaught(eachBatch.apply(memory -> memory.reserve(100)), "leaked 100 bytes of memory");
        assertCaught(eachBatch.apply(memory -> memory.release(100)), "released 100 bytes of memory more");
    }

    @Test
    void aFileThatIsLeftOnlyByACancelIsFound(@TempDir Path directory) {
        HostOperator tidyOnlyAtItsEnd = HostOperator.of(context -> lane -> {
            File scratch = directory.resolve("lane" + lane.lane()).toFile();
            assertThat(scratch.mkdir()).isTrue();
            Operator holding = new Holding(lane.input(0));
            return () -> {
                Step step = holding.step();
                assertThat(!step.equals(Step.DONE) || scratch.delete()).isTrue();
                return step;
            };
        });
        // With no rows, a limit above lets it reach its end too.
        OperatorCheck check =
                OperatorCheck.of(tidyOnlyAtItsEnd).input(N, List.of()).leavesNoFilesIn(directory);
        assertCaught(check, List.of(), "leaked files in", "a cancel at step 0");
    }

    @Test
    void aCloseThatThrowsAfterAnEarlyEndIsFound() {
        HostOperator fussy = perLane(input -> new Holding(input) {
            @Override
            public void close() {
                assertThat(held).isEmpty();
            }
        });
        assertCaught(fussy, "threw from close()", "only one row wanted");
    }

    @Test
    void aFalseListOfTheColumnsThatAreReadIsFound() {
        record Positive() implements MappingDefinition {
            @Override
            public Schema outputSchema(Schema input) {
                return input;
            }

            @Override
            public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
                return wanted;
            }

            @Override
            public UnaryOperator<Batch> newMapper(OperatorContext context) {
                int tested = context.inputSchema(0).indexOf("n");
                return batch -> batch.column(tested).getLong(0) > 0 ? batch : batch.slice(0, 0);
            }
        }
        assertCaught(new Positive(), "there is no column \"n\"", "only the columns [] wanted");
    }

    @Test
    void orderIsComparedOnlyOnRequest() {
        OperatorCheck sorted =
                OperatorCheck.ofPlan(plan -> plan.orderBy(asc("n"))).input(N, List.of(2, 1));
        assertCaught(sorted.inOrder(), List.of(2, 1), "wrong order: row 0 is [1] instead of [2]");
    }

    @Test
    void aFailingRandomInputIsShrunkAndTheSameEveryTime() {
        HostOperator losesNegatives = mapping(batch -> NumberSource.batch(
                LongStream.of(values(batch)).filter(n -> n >= 0).toArray()));
        Supplier<String> message = () -> catchThrowable(
                        () -> OperatorCheck.of(losesNegatives).randomInputs(N).agreesWith(rows -> rows))
                .getMessage();

        assertThat(message.get())
                .matches("(?s).*missing:\\s+(\\[-\\d+])\\s+mode: plain.*input 0 \\[n]:\\s+\\1")
                .isEqualTo(message.get());
    }

    @Test
    void aMisuseOfTheKitIsRefused() {
        OperatorCheck random = OperatorCheck.of(mapping(batch -> batch)).randomInputs(N);
        assertThatThrownBy(() -> random.produces(ROWS)).hasMessageContaining("use agreesWith");
        assertThatThrownBy(() -> random.agreesWith((left, right) -> left))
                .hasMessageContaining("1 inputs for a function of 2");
        assertThatThrownBy(() -> check(mapping(batch -> batch)).produces(List.of(List.of(1, 2))))
                .hasMessage("the row [1, 2] does not fit the columns [n]");
    }

    @Test
    void theWatchersPassOnEveryMethodOfTheContract() {
        Map.of(Operator.class, WatchedOperator.class, OperatorFactory.class, WatchedFactory.class)
                .forEach((contract, watcher) ->
                        assertThat(watcher.getMethods()).noneMatch(method -> method.getDeclaringClass() == contract));
    }
}
