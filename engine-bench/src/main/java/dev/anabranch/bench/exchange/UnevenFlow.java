package dev.anabranch.bench.exchange;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How exchanges treat a consumer that is slow and rows that are rare. */
final class UnevenFlow {
    private static final int CONSUMERS = 4;
    private static final long NANOS_PER_ROW = 20;
    private static final int SLOWDOWN = 10;
    private static final int TRICKLE_ROWS = 10;
    private static final long BUSY_NANOS = 20_000;

    private UnevenFlow() {}

    static void printSlowConsumer(Engine engine, double scale, PrintStream out, Checks checks) throws Exception {
        ArrayRows table = ArrayRows.narrow((int) (2_000_000 * scale) + 1);
        Function<Exchange, Timing.Contestant> through = exchange -> () -> checks.expect(
                exchange,
                table.keySum(),
                Consume.run(
                        engine,
                        engine.options().withMaxLanes(1),
                        Plan.scan(table),
                        exchange,
                        (batch, lane) -> spin(batch.rowCount() * NANOS_PER_ROW * (lane == 0 ? SLOWDOWN : 1))));
        double[] millis = Timing.medians(
                7, through.apply(Exchange.demand(CONSUMERS)), through.apply(Exchange.roundRobin(CONSUMERS)));
        out.printf(
                Locale.ROOT,
                "%nOne of %d consumers %d times slower: demand %.1f ms, round robin %.1f ms, so demand is %.2f times as fast%n",
                CONSUMERS,
                SLOWDOWN,
                millis[0],
                millis[1],
                millis[1] / millis[0]);
    }

    /** Every worker runs a producer that never waits, and each finds one row per interval, which holds its time. */
    static void printTrickle(Engine engine, int workers, Duration interval, PrintStream out, Checks checks) {
        Schema schema = Schema.of(Column.notNull("found", Type.BIGINT));
        TableSource rare = new TableSource() {
            @Override
            public Schema schema() {
                return schema;
            }

            @Override
            public List<Split> splits(ScanRequest request) {
                return Collections.nCopies(workers, () -> rareRows(interval));
            }
        };
        Queue<Double> delays = new ConcurrentLinkedQueue<>();
        Consume.run(engine, engine.options(), Plan.scan(rare), Exchange.hash(CONSUMERS, "found"), (batch, lane) -> {
            for (int row = 0; row < batch.rowCount(); row++) {
                delays.add((double) (System.nanoTime() - batch.column(0).getLong(row)) / 1e6);
            }
        });
        checks.expect("the trickle's row count", workers * TRICKLE_ROWS, delays.size());
        double[] millis = delays.stream().mapToDouble(Double::doubleValue).toArray();
        out.printf(
                Locale.ROOT,
                "A row every %d ms from each of %d busy producers reaches its consumer in %.2f ms at the median, %.2f ms at worst%n",
                interval.toMillis(),
                workers,
                Timing.percentile(millis, 0.5),
                Timing.percentile(millis, 1));
    }

    private static SplitReader rareRows(Duration interval) {
        return new SplitReader() {
            private final long start = System.nanoTime();
            private int found;

            @Override
            public @Nullable Batch next() {
                spin(BUSY_NANOS);
                long now = System.nanoTime();
                if (now - start < (found + 1) * interval.toNanos()) {
                    return Batch.of(0);
                }
                // It stays busy for an interval after its last row, so that its end is not what delivers that.
                return found++ == TRICKLE_ROWS
                        ? null
                        : Batch.of(1, Vector.of(Type.BIGINT, Storage.of(new long[] {now})));
            }
        };
    }

    private static void spin(long nanos) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < nanos) {
            Thread.onSpinWait();
        }
    }
}
