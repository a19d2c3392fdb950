package dev.anabranch.execution;

import dev.anabranch.operator.OperatorFactory;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Lets lanes of any query spill what a node's factory holds, for as long as that is open. Thread-safe. */
final class FactoryMemory {
    private final StampedLock lock = new StampedLock();
    private volatile @Nullable OperatorFactory factory;

    void watch(OperatorFactory started) {
        factory = started;
    }

    /** Returns once no thread is using the factory through this object, as none will again. */
    void forget() {
        factory = null;
        lock.unlockWrite(lock.writeLock());
    }

    long spillableBytes() {
        return ask(OperatorFactory::spillableBytes);
    }

    /** {@code context} runs its argument, and is called only while the factory is open. */
    void spill(Consumer<Runnable> context) {
        ask(open -> {
            context.accept(() -> {
                if (open.spillableBytes() > 0) {
                    open.spill();
                }
            });
            return 0;
        });
    }

    private long ask(ToLongFunction<OperatorFactory> question) {
        long stamp = factory == null ? 0 : lock.tryReadLock();
        if (stamp == 0) {
            return 0;
        }
        try {
            OperatorFactory open = factory;
            return open == null ? 0 : question.applyAsLong(open);
        } finally {
            lock.unlockRead(stamp);
        }
    }
}
