package dev.anabranch.testing;

import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Stands in for one operator's factory in one run, and watches each lane that it opens. */
final class WatchedFactory implements OperatorFactory {
    final Run run;
    final OperatorContext context;
    final LayoutClaims claims;
    private final String name;
    private final OperatorFactory original;
    private final boolean mustReleaseAll;
    private final Set<Operator> opened = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean isClosed;

    WatchedFactory(
            Run run, OperatorDefinition definition, int inputCount, OperatorContext context, boolean mustReleaseAll) {
        this.run = run;
        this.context = context;
        this.mustReleaseAll = mustReleaseAll;
        name = (definition.name() + " " + definition.details()).strip();
        claims = new LayoutClaims(definition, inputCount, context);
        original = definition.start(context);
    }

    @Override
    public Operator open(LaneContext lane) {
        return new WatchedOperator(this, lane, IntUnaryOperator.identity(), watched -> own(original.open(watched)));
    }

    @Override
    public Operator openSink(int input, LaneContext lane) {
        return new WatchedOperator(this, lane, _ -> input, watched -> own(original.openSink(input, watched)));
    }

    /** An operator with no field at all is the same object every time, and has nothing to share. */
    private Operator own(Operator operator) {
        if (!opened.add(operator) && operator.getClass().getDeclaredFields().length > 0) {
            throw broke("gave two lanes the same Operator, whose state they would share");
        }
        return operator;
    }

    @Override
    public int usefulLanes() {
        return original.usefulLanes();
    }

    @Override
    public long spillableBytes() {
        return original.spillableBytes();
    }

    @Override
    public void spill() {
        original.spill();
    }

    void spillShared() {
        if (!isClosed) {
            drain(original::spillableBytes, original::spill);
        }
    }

    /** Spills to the last byte or, unless the mode takes every chance, sometimes only part of the way. */
    void drain(LongSupplier spillableBytes, Runnable spill) {
        boolean stopsEarly = run.mode.spillsOneIn > 1 && run.random.nextBoolean();
        for (long calls = 0; spillableBytes.getAsLong() > 0 && !(stopsEarly && calls > 0); calls++) {
            if (calls == run.mostWork) {
                throw broke("still has " + spillableBytes.getAsLong() + " spillable bytes after " + calls
                        + " calls of spill()");
            }
            spill.run();
        }
    }

    @Override
    public void close() {
        isClosed = true;
        closing(original::close);
        // Pages may be left on disk, and the memory that keeps track of them goes with them.
        context.spill().close();
        long left = context.memory().usedBytes();
        if (left < 0) {
            note("released " + -left + " bytes of memory more than it reserved", null);
        } else if (left > 0 && mustReleaseAll) {
            note("leaked " + left + " bytes of memory, which were still reserved when its factory had closed", null);
        }
    }

    /** Runs a {@code close}, whose exception the engine would drop if the query had failed already. */
    void closing(Runnable close) {
        try {
            close.run();
        } catch (RuntimeException | Error thrown) {
            note("threw from close(): " + thrown, thrown);
        }
    }

    void checkClaims() {
        String falseClaim = claims.findFalse();
        if (falseClaim != null) {
            note(falseClaim, null);
        }
    }

    private void note(String what, @Nullable Throwable cause) {
        run.note(new Fault(name, what, cause));
    }

    /** Notes a broken rule, and gives the exception that ends the query. */
    RuntimeException broke(String what) {
        return run.stop(new Fault(name, what, null));
    }
}
