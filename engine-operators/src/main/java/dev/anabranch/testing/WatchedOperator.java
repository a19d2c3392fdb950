package dev.anabranch.testing;

import dev.anabranch.key.Sieve;
import dev.anabranch.operator.BatchCheck;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.sample.FormGenerator;
import dev.anabranch.vector.Batch;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Stands in for one lane of an operator. It holds that to the contract, and does to it all that the contract allows. */
final class WatchedOperator implements Operator {
    private final WatchedFactory factory;
    private final Run run;
    private final LaneContext lane;
    private final IntUnaryOperator inputInPlan;
    private final Map<Integer, WatchedInput> inputs = new TreeMap<>();
    private final Operator original;
    private Batch emitted = Batch.of(0);
    private List<List<@Nullable Object>> emittedRows = List.of();
    private long work;
    private long idleSteps;
    private boolean wasWokenEarly;

    /** {@code inputInPlan} gives the plan's number for one of the lane's inputs, which for a sink is another. */
    WatchedOperator(
            WatchedFactory factory,
            LaneContext lane,
            IntUnaryOperator inputInPlan,
            Function<LaneContext, Operator> open) {
        this.factory = factory;
        this.lane = lane;
        this.inputInPlan = inputInPlan;
        run = factory.run;
        original = open.apply(withWatchedInputs());
    }

    /** The lane's context, with all else that it offers passed through. */
    private LaneContext withWatchedInputs() {
        return (LaneContext) Proxy.newProxyInstance(
                LaneContext.class.getClassLoader(), new Class<?>[] {LaneContext.class}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("input")
                                ? input((Integer) arguments[0])
                                : method.invoke(lane, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }

    private WatchedInput input(int index) {
        return inputs.computeIfAbsent(
                index,
                _ -> new WatchedInput(
                        factory, lane.input(index), inputInPlan.applyAsInt(index), lane, () -> idleSteps = 0));
    }

    @Override
    public Step step() {
        run.beforeStep();
        checkEmitted("before its next step; is a buffer shared between lanes?");
        emittedRows = List.of();
        spillIfDue();
        countStep();
        Step step = original.step();
        inputs.values().forEach(WatchedInput::checkUnchanged);
        if (step instanceof Step.NeedInput need) {
            return input(need.input()).askForMore();
        } else if (step instanceof Step.Emit emit && emit.batch().rowCount() > 0) {
            record(emit.batch());
            spillIfDue();
        } else if (step instanceof Step.Await && run.mode.wakesEarly) {
            wasWokenEarly = !wasWokenEarly;
            return wasWokenEarly ? Step.YIELD : step;
        }
        return step;
    }

    private void countStep() {
        if (++work > run.mostWork) {
            throw factory.broke(
                    idleSteps > run.mostWork / 2
                            ? "makes no progress: its last " + idleSteps
                                    + " steps neither took a batch nor emitted a row"
                            : "does not end: it has taken " + work + " steps or rows, and is not done");
        }
        idleSteps++;
    }

    private void record(Batch batch) {
        BatchCheck.check(batch, factory.context.outputSchema(), "the operator");
        emitted = batch;
        emittedRows = FormGenerator.rowsOf(batch);
        work += batch.rowCount();
        idleSteps = 0;
        factory.claims.emitted(lane.lane(), emittedRows);
        if (!original.holdsSplitsBack() && inputs.values().stream().noneMatch(WatchedInput::isLending)) {
            factory.claims.emittedLate();
        }
    }

    private void spillIfDue() {
        if (run.spillsNow()) {
            factory.drain(original::spillableBytes, this::spill);
            run.spillSharedState();
        }
    }

    @Override
    public long spillableBytes() {
        return original.spillableBytes();
    }

    @Override
    public void spill() {
        original.spill();
        checkEmitted("by spilling");
    }

    private void checkEmitted(String when) {
        if (!emittedRows.isEmpty() && RowDiff.changed(emitted, emittedRows)) {
            throw factory.broke("changed the batch that it had emitted, " + when);
        }
    }

    @Override
    public void onOffer(int column, Sieve sieve) {
        original.onOffer(column, sieve);
    }

    @Override
    public void pause() {
        original.pause();
    }

    @Override
    public boolean cross(Step.SplitBoundary boundary) {
        return original.cross(boundary);
    }

    @Override
    public boolean holdsSplitsBack() {
        return original.holdsSplitsBack();
    }

    @Override
    public void close() {
        factory.closing(original::close);
    }
}
