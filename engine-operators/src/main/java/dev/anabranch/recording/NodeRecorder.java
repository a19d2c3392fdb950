package dev.anabranch.recording;

import dev.anabranch.channel.Traffic;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.planner.NumberedNode;
import dev.anabranch.planner.PlanNode;
import dev.anabranch.profile.ExchangeProfile;
import dev.anabranch.profile.LaneId;
import dev.anabranch.profile.NodeLane;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.spill.SpillAccount;
import dev.anabranch.spill.SpillObserver;
import dev.anabranch.spill.SpillSpace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One plan node's figures, with the accounts and counters that its operator is given. What these are told on a lane's
 * worker is also put down to that lane. Thread-safe.
 */
public final class NodeRecorder {
    public final MemoryAccount memory;
    public final SpillAccount spill;
    final NumberedNode plan;
    final List<NodeRecorder> inputs = new ArrayList<>(0);
    private final List<NodeLaneRecorder> lanes = new ArrayList<>(0);
    private final Map<String, LongAdder> counters = new ConcurrentHashMap<>(0);
    private final Map<String, LongSupplier> gauges = new ConcurrentHashMap<>(0);
    private final AtomicLong pagesRead = new AtomicLong();
    private volatile @Nullable Traffic traffic;

    /** The recorders of a whole plan. */
    NodeRecorder(NumberedNode plan, MemoryAccount queryMemory, SpillSpace space) {
        this.plan = plan;
        memory = queryMemory.observedChild(this::memoryChanged);
        spill = space.newAccount(memory, new SpillRecorder());
        for (NumberedNode input : plan.inputs()) {
            inputs.add(new NodeRecorder(input, queryMemory, space));
        }
    }

    public NodeRecorder input(int index) {
        return inputs.get(index);
    }

    public LongAdder counter(String name) {
        return counters.computeIfAbsent(name, _ -> new LaneCounter(this, name));
    }

    public void gauge(String name, LongSupplier value) {
        gauges.put(name, value);
    }

    /** Keeps the gauges' values in their place, since the operator that they read is about to close. */
    public void freezeGauges() {
        for (String name : gauges.keySet()) {
            gauges.computeIfPresent(name, (same, gauge) -> {
                OptionalLong last = read(gauge);
                return last.isPresent() ? last::getAsLong : null;
            });
        }
    }

    /** A gauge that throws is left out, so that it cannot take the whole profile with it. */
    private static OptionalLong read(LongSupplier gauge) {
        try {
            return OptionalLong.of(gauge.getAsLong());
        } catch (Throwable thrown) {
            return OptionalLong.empty();
        }
    }

    public void watch(Traffic exchange) {
        traffic = exchange;
    }

    @Nullable
    Traffic traffic() {
        return traffic;
    }

    synchronized NodeLaneRecorder newLane(LaneId lane) {
        NodeLaneRecorder added = new NodeLaneRecorder(this, lane);
        lanes.add(added);
        return added;
    }

    /** The rows that it has given; for an exchange that was left out, those of its input. */
    public long rows() {
        synchronized (this) {
            if (!lanes.isEmpty() || !(plan.node() instanceof PlanNode.Move)) {
                return lanes.stream().mapToLong(NodeLaneRecorder::rows).sum();
            }
        }
        return input(0).rows();
    }

    boolean hasPagesOnDisk() {
        return spill.pagesWritten() > pagesRead.get();
    }

    long worktablePages() {
        Traffic exchange = traffic;
        return exchange == null ? 0 : exchange.pagesWritten();
    }

    /** Adds up a figure over this node and all below it. */
    long total(ToLongFunction<NodeRecorder> figure) {
        long sum = figure.applyAsLong(this);
        for (NodeRecorder input : inputs) {
            sum += input.total(figure);
        }
        return sum;
    }

    /** {@code perLane} has the lanes' figures by node id. */
    NodeProfile profile(Map<Integer, List<NodeLane>> perLane) {
        List<NodeProfile> below = new ArrayList<>();
        for (NodeRecorder input : inputs) {
            below.add(input.profile(perLane));
        }
        Map<String, Long> values = new HashMap<>();
        counters.forEach((name, counter) -> values.put(name, counter.sum()));
        gauges.forEach((name, gauge) -> read(gauge).ifPresent(value -> values.put(name, value)));
        List<NodeLane> own = new ArrayList<>(perLane.getOrDefault(plan.id(), List.of()));
        own.sort(Comparator.comparing(lane -> !lane.isSink()));
        // A worktable page is in the account before it is in the traffic, and must not pass for a spill of memory.
        long pages = spill.pagesWritten();
        Optional<ExchangeProfile> exchange = Optional.ofNullable(traffic).map(Traffic::profile);
        return new NodeProfile(
                plan.id(),
                plan.name(),
                plan.details(),
                own,
                memory.peakBytes(),
                pages,
                spill.bytesWritten(),
                values,
                exchange,
                below);
    }

    private void memoryChanged(long bytes) {
        NodeLaneRecorder lane = LaneRecorder.runningIn(this);
        if (lane != null) {
            lane.addMemory(bytes);
        }
    }

    private final class SpillRecorder implements SpillObserver {
        @Override
        public void begin() {
            LaneRecorder.beginSpillIo(NodeRecorder.this);
        }

        @Override
        public void wrote(int bytes) {
            LaneRecorder.endSpillIo();
            NodeLaneRecorder lane = LaneRecorder.runningIn(NodeRecorder.this);
            if (lane != null) {
                lane.addSpilledPage(bytes);
            }
        }

        @Override
        public void read() {
            LaneRecorder.endSpillIo();
            pagesRead.incrementAndGet();
        }
    }
}
