package dev.anabranch.bench.sql;

import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Times a query on Calcite's own engine. That cannot be cancelled, so its tables fail once it has been given up. */
final class StockCalcite {
    private StockCalcite() {}

    /** The time of one execution, unless that or preparing it takes longer than the limit or the heap. */
    static OptionalDouble millis(Workload workload, Duration limit) throws SQLException, InterruptedException {
        AtomicBoolean isGivenUp = new AtomicBoolean();
        List<TableSource> tables = workload.tables().stream()
                .<TableSource>map(table -> new Abandonable(table, isGivenUp))
                .toList();
        try (SqlDatabase calcite = SqlDatabase.onCalcite(tables);
                PreparedStatement statement = within(limit, () -> calcite.prepare(TpchSql.text(workload)))) {
            return OptionalDouble.of(
                    within(limit, () -> Timing.mediansWithoutWarmUp(1, () -> SqlDatabase.run(statement))[0]));
        } catch (TimeoutException e) {
            return OptionalDouble.empty();
        } catch (ExecutionException e) {
            System.err.println("Calcite failed on " + workload.name() + ": " + e.getCause());
            return OptionalDouble.empty();
        } finally {
            isGivenUp.set(true);
        }
    }

    private static <T> T within(Duration limit, Callable<T> work)
            throws InterruptedException, ExecutionException, TimeoutException {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task, "calcite");
        thread.setDaemon(true);
        thread.start();
        return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    private record Abandonable(TableSource table, AtomicBoolean isGivenUp) implements TableSource {
        @Override
        public String name() {
            return table.name();
        }

        @Override
        public Schema schema() {
            return table.schema();
        }

        @Override
        public OptionalLong rowCount() {
            return table.rowCount();
        }

        @Override
        public List<Split> splits(ScanRequest request) {
            return table.splits(request).stream()
                    .<Split>map(split -> () -> {
                        if (isGivenUp.get()) {
                            throw new IllegalStateException("the time limit has passed");
                        }
                        return split.open();
                    })
                    .toList();
        }
    }
}
