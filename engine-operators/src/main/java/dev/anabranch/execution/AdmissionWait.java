package dev.anabranch.execution;

import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.schedule.Lane;
import dev.anabranch.schedule.Task;
import java.util.concurrent.CompletableFuture;

/** The one lane of a queued query. It starts the others, so that they start on a worker and as that query's work. */
final class AdmissionWait implements Task {
    final Lane lane;
    private final QueryRun query;
    private final Step.Await admitted;

    AdmissionWait(QueryRun query, CompletableFuture<Boolean> ticket) {
        this.query = query;
        admitted = Step.await(ticket, WaitReason.ADMISSION);
        lane = query.lanes.newLane(this);
    }

    @Override
    public Step runSlice(long startNanos, long sliceNanos) {
        query.checkDeadline(startNanos);
        admitted.until().begin(lane);
        if (query.isStopping()) {
            return Step.DONE;
        } else if (!admitted.until().isOver()) {
            return admitted;
        }
        query.startStages();
        return Step.DONE;
    }

    @Override
    public void fail(Throwable failure) {
        query.fail(failure);
    }

    @Override
    public void dismiss() {
        throw new UnsupportedOperationException("a queued query produces nothing");
    }

    @Override
    public void afterEnd() {
        query.laneEnded(lane);
    }

    @Override
    public String toString() {
        return "the query";
    }
}
