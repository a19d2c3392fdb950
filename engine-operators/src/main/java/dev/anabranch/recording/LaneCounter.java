package dev.anabranch.recording;

import java.util.concurrent.atomic.LongAdder;

/** An operator's counter, which also keeps what each lane has added. */
final class LaneCounter extends LongAdder {
    private static final long serialVersionUID = 1;

    private final transient NodeRecorder node;
    private final String name;

    LaneCounter(NodeRecorder node, String name) {
        this.node = node;
        this.name = name;
    }

    @Override
    public void add(long more) {
        super.add(more);
        NodeLaneRecorder lane = LaneRecorder.runningIn(node);
        if (lane != null) {
            lane.count(name, more);
        }
    }
}
