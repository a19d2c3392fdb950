package dev.anabranch.schedule;

import dev.anabranch.operator.Step;

/** A lane that runs an action and ends. */
record Once(Runnable action) implements Task {
    @Override
    public Step runSlice(long startNanos, long sliceNanos) {
        action.run();
        return Step.DONE;
    }

    @Override
    public void fail(Throwable failure) {
        throw new AssertionError(failure);
    }

    @Override
    public void dismiss() {}

    @Override
    public void afterEnd() {}
}
