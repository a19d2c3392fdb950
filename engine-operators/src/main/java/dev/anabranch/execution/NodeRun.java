package dev.anabranch.execution;

import dev.anabranch.channel.RunningExchange;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.OperatorInterceptor;
import dev.anabranch.planner.NumberedNode;
import dev.anabranch.planner.PlanNode;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.share.ShareDefinition;
import dev.anabranch.spill.SpillAccount;
import dev.anabranch.spill.SpillSpace;
import dev.anabranch.type.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One plan node within one query: its factory, its accounts and its figures. Thread-safe. */
final class NodeRun implements OperatorContext {
    /** One lane's figures. Only that lane writes them. */
    static final class LaneFigures {
        private final AtomicLong rows = new AtomicLong();
        private final AtomicLong busyNanos = new AtomicLong();

        void addRows(int count) {
            rows.setRelease(rows.getPlain() + count);
        }

        void addBusy(long nanos) {
            busyNanos.setRelease(busyNanos.getPlain() + nanos);
        }
    }

    final NumberedNode plan;
    final List<NodeRun> inputs = new ArrayList<>();
    final FactoryMemory shared = new FactoryMemory();

    /** Whether it has to run to its end even if nothing needs its rows, because it or one of its inputs writes. */
    final boolean mustFinish;

    /** For a use of a shared sub-plan, its first use, which holds the rows; for any other node, itself. */
    final NodeRun holder;

    /** The nodes that this one is the holder of and whose stages have not ended. */
    private final AtomicInteger users = new AtomicInteger();

    private final RunSettings settings;
    private final long seed;
    private final MemoryAccount memory;
    private final SpillAccount spill;
    private final Map<String, LongAdder> counters = new ConcurrentHashMap<>();
    private final Map<String, LongSupplier> gauges = new ConcurrentHashMap<>();
    private final Map<Integer, LaneFigures> outputLanes = new TreeMap<>();
    private final List<LaneFigures> allLanes = new ArrayList<>();
    private final Object lifecycle = new Object();
    private @Nullable OperatorFactory factory;
    private boolean closed;

    NodeRun(
            NumberedNode plan,
            RunSettings settings,
            MemoryAccount queryMemory,
            SpillSpace space,
            SplittableRandom random,
            Map<Integer, NodeRun> firstUses) {
        this.plan = plan;
        this.settings = settings;
        seed = random.nextLong();
        memory = queryMemory.child();
        spill = space.newAccount();
        holder = plan.node() instanceof PlanNode.Apply apply && apply.definition() instanceof ShareDefinition use
                ? firstUses.computeIfAbsent(use.number(), unused -> this)
                : this;
        holder.users.incrementAndGet();
        boolean writes = plan.node() instanceof PlanNode.Apply apply
                && apply.definition().hasSideEffects();
        for (NumberedNode input : plan.inputs()) {
            NodeRun run = new NodeRun(input, settings, queryMemory, space, random, firstUses);
            writes |= run.mustFinish && !isBlocking(inputs.size());
            inputs.add(run);
        }
        mustFinish = writes;
    }

    boolean isBlocking(int input) {
        return plan.node() instanceof PlanNode.Apply apply && apply.isBlocking(input);
    }

    /** The factory, which for an operator is started when first needed; null for an exchange that is left out. */
    @Nullable
    OperatorFactory factory() {
        synchronized (lifecycle) {
            if (factory == null && plan.node() instanceof PlanNode.Apply apply) {
                factory = apply.definition() instanceof ShareDefinition use && inputs.isEmpty()
                        ? use.startAfter(Objects.requireNonNull(holder.factory()))
                        : start(apply.definition());
                shared.watch(factory);
            }
            return factory;
        }
    }

    /** The later uses of a shared sub-plan reach into the factory of the first, so nothing may stand in for that. */
    private OperatorFactory start(OperatorDefinition definition) {
        OperatorInterceptor interceptor = settings.interceptor();
        return interceptor == null || definition instanceof ShareDefinition
                ? definition.start(this)
                : interceptor.start(definition, inputs.size(), this);
    }

    void setExchange(RunningExchange exchange) {
        synchronized (lifecycle) {
            factory = exchange;
        }
    }

    synchronized LaneFigures newSinkLane() {
        LaneFigures figures = new LaneFigures();
        allLanes.add(figures);
        return figures;
    }

    synchronized LaneFigures newOutputLane(int lane) {
        LaneFigures figures = newSinkLane();
        outputLanes.put(lane, figures);
        return figures;
    }

    /** Says that this node's stage has ended, and closes its holder if nothing else uses that. */
    void endUse() {
        if (holder.users.decrementAndGet() == 0) {
            holder.close();
        }
    }

    /** Closes the factory and releases what is left in the accounts. Later calls do nothing. */
    void close() {
        synchronized (lifecycle) {
            if (closed) {
                return;
            }
            closed = true;
            shared.forget();
            try {
                if (factory != null) {
                    factory.close();
                }
            } finally {
                factory = null;
                memory.close();
                spill.close();
            }
        }
    }

    NodeProfile profile() {
        List<NodeProfile> below = new ArrayList<>();
        for (NodeRun input : inputs) {
            below.add(input.profile());
        }
        Map<String, Long> values = new TreeMap<>();
        counters.forEach((name, counter) -> values.put(name, counter.sum()));
        gauges.forEach((name, gauge) -> values.put(name, gauge.getAsLong()));
        synchronized (this) {
            return new NodeProfile(
                    plan.id(),
                    plan.name(),
                    plan.details(),
                    outputLanes.values().stream().map(lane -> lane.rows.get()).toList(),
                    Duration.ofNanos(allLanes.stream()
                            .mapToLong(lane -> lane.busyNanos.get())
                            .sum()),
                    memory.peakBytes(),
                    spill.pagesWritten(),
                    spill.bytesWritten(),
                    Collections.unmodifiableMap(values),
                    List.copyOf(below));
        }
    }

    @Override
    public Schema inputSchema(int input) {
        return inputs.get(input).outputSchema();
    }

    @Override
    public Schema outputSchema() {
        return plan.node().schema().withParameters(settings.parameters());
    }

    @Override
    public MemoryAccount memory() {
        return memory;
    }

    @Override
    public SpillAccount spill() {
        return spill;
    }

    @Override
    public LongAdder counter(String name) {
        return counters.computeIfAbsent(name, unused -> new LongAdder());
    }

    @Override
    public void gauge(String name, LongSupplier value) {
        gauges.put(name, value);
    }

    @Override
    public long seed() {
        return seed;
    }

    @Override
    public int batchRows() {
        return settings.batchRows();
    }

    @Override
    public long fuseAfterRows() {
        return settings.fuseAfterRows();
    }
}
