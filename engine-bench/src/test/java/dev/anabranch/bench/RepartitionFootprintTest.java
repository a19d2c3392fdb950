package dev.anabranch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.function.Aggregates;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Counts what the memory budget does not see too, such as the channels themselves. */
class RepartitionFootprintTest {
    @Test
    void aRepartitionOfASmallInputFrom64LanesTo64AllocatesUnder16MiB() {
        MemoryTable.Builder table = MemoryTable.builder("keys", Schema.of(Column.notNull("k", Type.BIGINT)))
                .splitRows(500);
        LongStream.range(0, 32_000).forEach(key -> table.addRow(key));
        Plan plan = Plan.scan(table.build())
                .exchange(Exchange.hash(64, "k"))
                .aggregate(Aggregates.count().as("n"));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        // With no workers this thread allocates everything, and with slices of one step every lane gets a split.
        try (Engine engine = Engine.builder().workers(0).slice(Duration.ZERO).build()) {
            long before = threads.getCurrentThreadAllocatedBytes();
            try (Query query = engine.start(plan, engine.options().withForcedLanes(64))) {
                assertThat(query.toList().get(0).getLong("n")).isEqualTo(32_000);
                assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(16 << 20);
                assertThat(query.profile().exchanges()).anyMatch(exchange -> exchange.packets() > 4000);
            }
            assertThat(engine.memoryInUse()).isZero();
        }
    }
}
