package dev.anabranch.bench.exchange;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.vector.Batch;
import java.io.PrintStream;
import java.util.Locale;
import java.util.concurrent.ArrayBlockingQueue;

/** A gather from one lane to the reader, against the same 16-byte rows passed one by one between two threads. */
final class RowQueueRace {
    private static final int ROUNDS = 7;
    private static final int QUEUE_ROWS = 16_384;

    private record Pair(long key, long payload) {}

    private final ArrayRows table;
    private final long expected;

    RowQueueRace(double scale) {
        table = ArrayRows.narrow((int) (4_000_000 * scale) + 1);
        expected = table.keySum() + new ColumnAdder().sumOf(table.rows(), 1);
    }

    /** How many times as fast the gather is. */
    double run(Engine engine, PrintStream out, Checks checks) throws Exception {
        double[] millis = Timing.medians(
                ROUNDS,
                () -> checks.expect("the gather", expected, gather(engine)),
                () -> checks.expect("the row queue", expected, throughQueue()));
        out.printf(
                Locale.ROOT,
                "%n%,d rows: a gather takes %.1f ms, an ArrayBlockingQueue %.1f ms%n",
                table.rows().rowCount(),
                millis[0],
                millis[1]);
        return millis[1] / millis[0];
    }

    private long gather(Engine engine) {
        ColumnAdder adder = new ColumnAdder();
        long sum = 0;
        try (Query query = engine.start(Plan.scan(table), engine.options().withMaxLanes(1))) {
            for (Batch batch : query.batches()) {
                sum += adder.sumOf(batch, 0) + adder.sumOf(batch, 1);
            }
        }
        return sum;
    }

    private long throughQueue() throws InterruptedException {
        ArrayBlockingQueue<Pair> queue = new ArrayBlockingQueue<>(QUEUE_ROWS);
        Batch rows = table.rows();
        long[] keys = (long[]) rows.column(0).storage().values();
        long[] payloads = (long[]) rows.column(1).storage().values();
        Thread producer = new Thread(() -> {
            try {
                for (int row = 0; row < rows.rowCount(); row++) {
                    queue.put(new Pair(keys[row], payloads[row]));
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        producer.start();
        long sum = 0;
        for (int row = 0; row < rows.rowCount(); row++) {
            Pair pair = queue.take();
            sum += pair.key + pair.payload;
        }
        producer.join();
        return sum;
    }
}
