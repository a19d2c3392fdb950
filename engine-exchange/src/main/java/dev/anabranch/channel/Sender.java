package dev.anabranch.channel;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The producer's end of an exchange: the last operator of its lane. It holds a batch until all of it is copied. */
final class Sender implements Operator {
    private final Input input;
    private final Router router;
    private final Outlet[] outlets;
    private final ChannelWait room;
    private final boolean followsSplits;
    private @Nullable Batch batch;

    /** While a split is ending, the outlets that have yet to say so. */
    private final BitSet inSplit = new BitSet();

    Sender(Input input, Router router, Outlet[] outlets, ChannelWait room, boolean followsSplits) {
        this.input = input;
        this.router = router;
        this.outlets = outlets;
        this.room = room;
        this.followsSplits = followsSplits;
    }

    @Override
    public Step step() {
        room.clear();
        if (!inSplit.isEmpty()) {
            return leaveSplit();
        }
        Batch current = batch;
        if (current == null) {
            current = input.poll();
            if (current == null) {
                return input.isFinished() ? finish() : input.need();
            }
            router.route(current, outlets);
        }
        // Outlets with room go on, so that a consumer never waits for rows that are only behind another's.
        for (Outlet outlet : outlets) {
            if (!outlet.copy(current)) {
                outlet.addCandidatesTo(room);
            }
        }
        batch = room.isEmpty() ? null : current;
        return room.isEmpty() ? input.need() : room.step();
    }

    @Override
    public boolean cross(Step.SplitBoundary boundary) {
        if (followsSplits && boundary.isEnd()) {
            inSplit.set(0, outlets.length);
        } else if (followsSplits) {
            for (Outlet outlet : outlets) {
                outlet.enterSplit(boundary.split());
            }
        }
        return !inSplit.isEmpty();
    }

    private Step leaveSplit() {
        for (int i = inSplit.nextSetBit(0); i >= 0; i = inSplit.nextSetBit(i + 1)) {
            if (outlets[i].tryLeaveSplit(room)) {
                inSplit.clear(i);
            }
        }
        return room.isEmpty() ? Step.YIELD : room.step();
    }

    /** Ends each channel as soon as nothing more can come for it, so that no merge waits on the others' account. */
    private Step finish() {
        for (Outlet outlet : outlets) {
            if (outlet.trySend(false)) {
                outlet.end();
            } else {
                outlet.addCandidatesTo(room);
            }
        }
        return room.isEmpty() ? Step.DONE : room.step();
    }

    @Override
    public void pause() {
        for (Outlet outlet : outlets) {
            outlet.flush();
        }
    }
}
