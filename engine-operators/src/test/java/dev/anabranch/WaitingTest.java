package dev.anabranch;

import static dev.anabranch.function.Aggregates.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.Wait;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.support.NumberSource;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lanes that wait for something of the host's. */
class WaitingTest extends EngineFixture {
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aWaitThatThrowsFailsItsQueryAndSparesTheWorker(int workers) {
        use(Engine.builder().workers(workers));
        RuntimeException failure = new IllegalStateException("the host's wait broke");
        Plan plan = waitingUntil(() -> {
            throw failure;
        });

        assertThatThrownBy(() -> checked.rows(plan)).isSameAs(failure);
        assertThat(checked.rows(NumberSource.scan(1, 3))).isEqualTo(NumberSource.rows(0, 3));
    }

    @Test
    void aDeadlineEndsAWaitWhileItsReaderIsBusyWithAnotherQuerysLanes() {
        AtomicLong nanos = new AtomicLong();
        Engine engine = use(Engine.builder().workers(0).clock(() -> nanos.addAndGet(100_000)));
        try (Query endless = engine.start(Plan.scan(NumberSource.endless()).aggregate(count()))) {
            QueryOptions options = lanes(1).withDeadline(Duration.ofMillis(20));
            assertFails(ErrorCategory.DEADLINE_EXCEEDED, () -> checked.rows(waitingUntil(() -> false), options));
            assertThat(endless.profile().state()).isEqualTo(QueryProfile.State.RUNNING);
        }
    }

    private static Plan waitingUntil(BooleanSupplier condition) {
        Wait wait = new Wait() {
            @Override
            public WaitReason reason() {
                return WaitReason.SOURCE;
            }

            @Override
            public boolean isOver() {
                return condition.getAsBoolean();
            }
        };
        return NumberSource.scan(1, 1).apply(LaneOperator.of(lane -> () -> Step.await(wait)));
    }
}
