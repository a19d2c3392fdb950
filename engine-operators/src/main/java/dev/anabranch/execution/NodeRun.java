package dev.anabranch.execution;

import dev.anabranch.channel.RunningExchange;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.OperatorInterceptor;
import dev.anabranch.planner.NumberedNode;
import dev.anabranch.planner.PlanNode;
import dev.anabranch.recording.NodeRecorder;
import dev.anabranch.share.ShareDefinition;
import dev.anabranch.spill.SpillAccount;
import dev.anabranch.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One plan node within one query: its factory, its accounts and its figures. Thread-safe. */
final class NodeRun implements OperatorContext {
    final NumberedNode plan;
    final NodeRecorder recorder;
    final List<NodeRun> inputs = new ArrayList<>();
    final FactoryMemory shared = new FactoryMemory();

    /** Whether it has to run to its end even if nothing needs its rows, because it or one of its inputs writes. */
    final boolean mustFinish;

    /** For a use of a shared sub-plan, its first use, which holds the rows; for any other node, itself. */
    final NodeRun holder;

    volatile Sources.Facts source = Sources.Facts.NONE;

    /** The nodes that this one is the holder of and whose stages have not ended. */
    private final AtomicInteger users = new AtomicInteger();

    private final RunSettings settings;
    private final long seed;
    private final Object lifecycle = new Object();
    private @Nullable OperatorFactory factory;
    private boolean closed;

    NodeRun(
            NumberedNode plan,
            RunSettings settings,
            NodeRecorder recorder,
            SplittableRandom random,
            Map<Integer, NodeRun> firstUses) {
        this.plan = plan;
        this.settings = settings;
        seed = random.nextLong();
        this.recorder = recorder;
        holder = plan.node() instanceof PlanNode.Apply apply && apply.definition() instanceof ShareDefinition use
                ? firstUses.computeIfAbsent(use.number(), _ -> this)
                : this;
        holder.users.incrementAndGet();
        boolean writes = plan.node() instanceof PlanNode.Apply apply
                && apply.definition().hasSideEffects();
        for (NumberedNode input : plan.inputs()) {
            NodeRun run = new NodeRun(input, settings, recorder.input(inputs.size()), random, firstUses);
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
            recorder.watch(exchange.traffic());
        }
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
            recorder.freezeGauges();
            try {
                if (factory != null) {
                    factory.close();
                }
            } finally {
                factory = null;
                recorder.spill.close();
                recorder.memory.close();
            }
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
        return recorder.memory;
    }

    @Override
    public SpillAccount spill() {
        return recorder.spill;
    }

    @Override
    public LongAdder counter(String name) {
        return recorder.counter(name);
    }

    @Override
    public void gauge(String name, LongSupplier value) {
        recorder.gauge(name, value);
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
