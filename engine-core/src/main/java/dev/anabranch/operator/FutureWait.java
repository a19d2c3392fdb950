package dev.anabranch.operator;

import java.util.concurrent.CompletionStage;

/** A wait for a future. */
final class FutureWait implements Wait {
    private final CompletionStage<?> future;
    private final WaitReason reason;
    private volatile boolean over;
    private boolean begun;

    FutureWait(CompletionStage<?> future, WaitReason reason) {
        this.future = future;
        this.reason = reason;
    }

    @Override
    public WaitReason reason() {
        return reason;
    }

    @Override
    public boolean isOver() {
        return over;
    }

    @Override
    public void begin(LaneHandle lane) {
        if (begun) {
            return;
        }
        begun = true;
        future.whenComplete((result, failure) -> {
            over = true;
            lane.wakeIfWaitIsOver();
        });
    }
}
