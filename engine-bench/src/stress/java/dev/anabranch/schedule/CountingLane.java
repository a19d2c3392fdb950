package dev.anabranch.schedule;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Wait;
import dev.anabranch.operator.WaitReason;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.openjdk.jcstress.annotations.Outcome;

/**
 * A lane with no scheduler, which counts how often it would go on: by not parking, or by being queued again. The
 * outcomes are those of every test in which news races with a lane that is about to wait for it.
 */
@Outcome(id = "1", expect = ACCEPTABLE, desc = "The lane goes on once.")
@Outcome(id = "0", expect = FORBIDDEN, desc = "The wake-up is lost.")
@Outcome(expect = FORBIDDEN, desc = "The lane would run on two workers.")
public final class CountingLane implements LaneHandle {
    private final ParkState parking = new ParkState();
    private final AtomicInteger resumptions = new AtomicInteger();

    /** A wait for something outside. */
    public static Wait until(BooleanSupplier condition) {
        return new Wait() {
            @Override
            public WaitReason reason() {
                return WaitReason.SOURCE;
            }

            @Override
            public boolean isOver() {
                return condition.getAsBoolean();
            }
        };
    }

    /** Runs a slice that looks for work and, finding none, tries to park. */
    public void runSlice(BooleanSupplier findsWork, Wait otherwise) {
        parking.beginSlice();
        resumeIf(findsWork.getAsBoolean() || !parking.park(otherwise));
    }

    public int resumptions() {
        return resumptions.get();
    }

    @Override
    public void wake() {
        resumeIf(parking.wake());
    }

    @Override
    public void wakeIfWaitIsOver() {
        resumeIf(parking.wakeIfWaitIsOver());
    }

    @Override
    public void dismiss() {
        wake();
    }

    private void resumeIf(boolean resumes) {
        if (resumes) {
            resumptions.incrementAndGet();
        }
    }
}
