package dev.anabranch.bench.features;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.skew.SortedIndex;
import dev.anabranch.bench.sql.SqlDatabase;
import dev.anabranch.expression.ScalarFunction;
import dev.anabranch.function.AggregateFunction;
import dev.anabranch.function.Aggregates;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.source.RowCursor;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ways in and out that a host writes or calls. DuckDB's way out is its JDBC result set. */
final class HostFeatures {
    private static final ScalarFunction BIT_COUNT = ScalarFunction.named("bits", Type.INT, Type.BIGINT)
            .deterministic()
            .neverFails()
            .computedBy(
                    (in, row, out) -> out.setLong(0, Long.bitCount(in.column(0).getLong(row))));

    private HostFeatures() {}

    static void addTo(FeatureList list) {
        String sumOfBits = "SELECT sum(bit_count(k)) FROM facts";
        list.add("host-function", facts -> facts.aggregate(sum(BIT_COUNT.call(col("k")))), sumOfBits);
        list.add(
                "host-operator",
                facts -> facts.select("k").apply(new CountBits()).aggregate(sum("k")),
                sumOfBits);
        list.add(
                "host-aggregate",
                facts -> facts.groupBy("few").aggregate(Aggregates.call(new Xor(), "k")),
                "SELECT few, bit_xor(k) FROM facts GROUP BY few");
        list.add(
                "host-row-source",
                facts -> Plan.scan(new Counting(list.data.rows())).aggregate(sum("id"), sum("run")),
                "SELECT sum(id), sum(run) FROM facts",
                null,
                false);
        list.add(
                "host-index",
                facts -> facts.join(new SortedIndex(list.tracked(list.data.keys())), on("k", "dk"))
                        .aggregate(count(), sum("v")),
                "SELECT count(*), sum(v) FROM facts JOIN keys ON k = dk",
                null,
                false);
        wayOut(list, "out-rows", query -> {
            long sum = 0;
            for (Row row : query.rows()) {
                sum += checksum(row);
            }
            return sum;
        });
        wayOut(
                list,
                "out-stream",
                query -> query.stream().mapToLong(HostFeatures::checksum).sum());
        wayOut(list, "out-flow", HostFeatures::subscribe);
        wayOut(list, "out-batches", HostFeatures::readBatches);
        wayOut(list, "out-jdbc", new ThroughJdbc());
    }

    private static void wayOut(FeatureList list, String name, ToLongFunction<Query> reader) {
        wayOut(list, name, (engine, workload) -> {
            try (Query query = engine.start(workload.plan())) {
                return reader.applyAsLong(query);
            }
        });
    }

    private static void wayOut(FeatureList list, String name, Feature.WayOut way) {
        list.add(name, facts -> facts.select("id", "x", "name"), "SELECT id, x, name FROM facts", way, true);
    }

    private static long checksum(long id, double x, int nameLength) {
        return id + (long) x + nameLength;
    }

    private static long checksum(Row row) {
        return checksum(
                row.getLong("id"),
                row.getDouble("x"),
                Objects.requireNonNull(row.getString("name")).length());
    }

    static long checksum(PreparedStatement statement) throws SQLException {
        long sum = 0;
        try (ResultSet result = statement.executeQuery()) {
            while (result.next()) {
                sum += checksum(
                        result.getLong(1),
                        result.getDouble(2),
                        result.getString(3).length());
            }
        }
        return sum;
    }

    private static long readBatches(Query query) {
        long sum = 0;
        for (Batch batch : query.batches()) {
            for (int row = 0; row < batch.rowCount(); row++) {
                String name = (String) Objects.requireNonNull(batch.column(2).get(row));
                sum += checksum(batch.column(0).getLong(row), batch.column(1).getDouble(row), name.length());
            }
        }
        return sum;
    }

    private static long subscribe(Query query) {
        CompletableFuture<Long> total = new CompletableFuture<>();
        query.publisher().subscribe(new Flow.Subscriber<>() {
            private long sum;

            @Override
            public void onSubscribe(Flow.Subscription subscription) {
                subscription.request(Long.MAX_VALUE);
            }

            @Override
            public void onNext(Row row) {
                sum += checksum(row);
            }

            @Override
            public void onError(Throwable failure) {
                total.completeExceptionally(failure);
            }

            @Override
            public void onComplete() {
                total.complete(sum);
            }
        });
        return total.join();
    }

    /** Prepares its statement once, as DuckDB does. The connection holds nothing but heap, so it is left open. */
    private static final class ThroughJdbc implements Feature.WayOut {
        private @Nullable PreparedStatement statement;

        @Override
        public long checksum(Engine engine, Workload workload) throws SQLException {
            if (statement == null) {
                statement = SqlDatabase.on(engine, workload.tables()).prepare(workload.sql());
            }
            return HostFeatures.checksum(statement);
        }
    }

    private record CountBits() implements OperatorDefinition {
        @Override
        public Schema outputSchema(List<Schema> inputs) {
            return inputs.get(0);
        }

        @Override
        public Need need(int input) {
            return Need.anyLane();
        }

        @Override
        public OperatorFactory start(OperatorContext context) {
            return lane -> {
                long[] bits = new long[context.batchRows()];
                return Operator.mapping(lane.input(0), batch -> {
                    batch.column(0).readLongs(batch.rowCount(), bits);
                    for (int row = 0; row < batch.rowCount(); row++) {
                        bits[row] = Long.bitCount(bits[row]);
                    }
                    return Batch.of(batch.rowCount(), Vector.of(Type.BIGINT, Storage.of(bits)));
                });
            };
        }
    }

    private record Xor() implements AggregateFunction {
        @Override
        public String name() {
            return "xor";
        }

        @Override
        public Type argumentType() {
            return Type.BIGINT;
        }

        @Override
        public Type resultType() {
            return Type.BIGINT;
        }

        @Override
        public int stateWords() {
            return 1;
        }

        @Override
        public void add(long[] state, int at, Vector values, int row) {
            state[at] ^= values.getLong(row);
        }

        @Override
        public void merge(long[] state, int at, long[] other) {
            state[at] ^= other[0];
        }

        @Override
        public void finish(long[] state, VectorBuffer result) {
            result.appendLong(state[0]);
        }
    }

    /** The facts' {@code id} and {@code run}, written row by row. */
    private record Counting(int rows) implements TableSource {
        private static final int SPLIT_ROWS = 1 << 16;

        @Override
        public Schema schema() {
            return Schema.of(Column.notNull("id", Type.BIGINT), Column.notNull("run", Type.BIGINT));
        }

        @Override
        public OptionalLong rowCount() {
            return OptionalLong.of(rows);
        }

        @Override
        public List<Split> splits(ScanRequest request) {
            return IntStream.iterate(0, from -> from < rows, from -> from + SPLIT_ROWS)
                    .<Split>mapToObj(from -> () -> request.readRows(cursor(from, Math.min(rows, from + SPLIT_ROWS))))
                    .toList();
        }

        private static RowCursor cursor(int from, int to) {
            int[] next = {from};
            return row -> {
                int id = next[0]++;
                row.setLong(0, id).setLong(1, id / 10);
                return id < to;
            };
        }
    }
}
