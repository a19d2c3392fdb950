package example.shop;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.type.SortKey.asc;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.testing.SourceCheck;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ShopTest {
    private static final int USERS = 5_000;
    private static final int CLICKS = 20_000;

    private final Shop shop = new Shop(USERS, CLICKS);
    private final Engine engine = Engine.builder()
            .workers(2)
            .defaultOptions(QueryOptions.defaults().withForcedLanes(2))
            .build();

    @AfterEach
    void nothingLeaked() {
        long memory = engine.memoryInUse();
        engine.close();
        shop.close();
        assertEquals(0, memory);
    }

    private List<Row> rows(Plan plan) {
        try (Query query = engine.start(plan)) {
            return query.toList();
        }
    }

    private long number(Plan plan, String column) {
        return rows(plan).get(0).getLong(column);
    }

    @Test
    void aSnapshotIsAnHonestSourceThatLaterWritesDoNotReach() {
        Table table = shop.database.create("keys", Schema.of(Column.notNull("key", Type.BIGINT)));
        List<Long> keys = LongStream.concat(
                        LongStream.range(-50, 50).map(n -> n * n * n), LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE))
                .boxed()
                .toList();
        shop.database.write(() -> keys.forEach(table::insert));
        Snapshot before = shop.database.snapshot();
        shop.database.write(() -> table.insert(2L));

        SourceCheck.of(before.source(table, 10)).produces(keys);
    }

    @Test
    void everySnapshotHasTheSameTotalWhileCreditMoves() {
        AtomicBoolean isOpen = new AtomicBoolean(true);
        AtomicLong transfers = new AtomicLong();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (Random random = new Random(1); isOpen.get(); transfers.incrementAndGet()) {
                shop.transfer(random);
            }
        });
        try {
            for (int run = 0; !writer.isDone() && (run < 50 || transfers.get() < 10_000); run++) {
                assertEquals(USERS * Shop.FIRST_CREDIT, number(shop.totalCredit(), "credit"));
            }
        } finally {
            isOpen.set(false);
            writer.join();
        }
    }

    @Test
    void theIndexFindsWhatAScanFinds() {
        Plan scanned = shop.database
                .snapshot()
                .scan(shop.clicks)
                .filter(col("user").lt(100))
                .groupBy("user")
                .aggregate(count())
                .orderBy(asc("user"));

        assertEquals(
                rows(scanned).toString(), rows(shop.clicksOfUsersBelow(100)).toString());
    }

    @Test
    void theReportsCountEveryClickOnce() {
        assertEquals(
                CLICKS, number(shop.clicksByCountry().aggregate(sum("clicks").as("all")), "all"));
        assertEquals(
                CLICKS, number(shop.visitsByCountry().aggregate(sum("clicks").as("all")), "all"));
    }

    @Test
    void theRunningQueriesIncludeTheOneThatAsks() {
        Plan labels = Plan.scan(new RunningQueries(engine)).select("label");
        try (Query query = engine.start(labels, engine.options().withLabel("who is there"))) {
            assertEquals("[[who is there]]", query.toList().toString());
        }
    }

    @Test
    void anUpdateChangesEachRowOnce() {
        long norwegians = shop.users.rows.values().stream()
                .filter(row -> row[1].equals("NO"))
                .count();

        assertEquals(norwegians, number(shop.grantCredit("NO", 10), "changed"));
        assertEquals(USERS * Shop.FIRST_CREDIT + 10 * norwegians, number(shop.totalCredit(), "credit"));
    }
}
