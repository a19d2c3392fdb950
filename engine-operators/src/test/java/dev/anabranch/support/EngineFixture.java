package dev.anabranch.support;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.profile.QueryProfile;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;

/** Gives each test an engine of two workers, and checks afterwards that it leaked nothing. */
public abstract class EngineFixture {
    protected CheckedEngine checked =
            new CheckedEngine(Engine.builder().workers(2).seed(1));

    @AfterEach
    protected void nothingLeaked() {
        checked.close();
    }

    /** Replaces the test's engine. */
    protected Engine use(Engine.Builder builder) {
        checked.close();
        checked = new CheckedEngine(builder.seed(1));
        return engine();
    }

    protected Engine engine() {
        return checked.engine();
    }

    protected static QueryOptions lanes(int count) {
        return QueryOptions.defaults().withForcedLanes(count);
    }

    /** Checks a plan's rows, in any order, in every mode. */
    protected void assertRows(Plan plan, List<List<Object>> expected) {
        for (RunMode mode : RunMode.values()) {
            PlainSql.assertSameRows(mode, checked.rows(plan, mode.options()), expected);
        }
    }

    /** Checks a plan's rows and their order in every mode. */
    protected void assertSequence(Plan plan, List<List<Object>> expected) {
        for (RunMode mode : RunMode.values()) {
            PlainSql.assertSameSequence(mode, checked.rows(plan, mode.options()), expected);
        }
    }

    protected static AbstractThrowableAssert<?, ?> assertFails(ErrorCategory category, ThrowingCallable action) {
        return assertThatThrownBy(action)
                .isInstanceOf(QueryException.class)
                .hasFieldOrPropertyWithValue("category", category);
    }

    /** The topmost node of this name. */
    protected static NodeProfile node(QueryProfile profile, String name) {
        return profile.nodes().stream()
                .filter(node -> node.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + name + " in " + profile));
    }

    /** Returns once other threads have made this hold; the test's timeout ends a wait that is in vain. */
    protected static void awaitUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (Thread.currentThread().isInterrupted()) {
                throw new AssertionError("the condition never held");
            }
            Thread.onSpinWait();
        }
    }

    /** Returns once every lane of a query is parked. */
    protected static void awaitParked(Query query) {
        awaitUntil(() -> query.describeWaits().stream().allMatch(line -> line.contains(" waits")));
    }
}
