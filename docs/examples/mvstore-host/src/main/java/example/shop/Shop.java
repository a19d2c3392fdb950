package example.shop;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.type.SortKey.asc;

import dev.anabranch.Plan;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** A shop's users and their clicks, made up from a seed, and the plans that it runs. */
final class Shop implements AutoCloseable {
    static final long FIRST_CREDIT = 100;
    private static final List<String> COUNTRIES = List.of("BR", "DE", "IN", "JP", "NO");
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    final Database database = new Database();
    final Table users = database.create(
            "users",
            Schema.of(
                    Column.notNull("id", Type.BIGINT),
                    Column.notNull("country", Type.VARCHAR),
                    Column.notNull("credit", Type.BIGINT)));
    final Table clicks = database.create(
            "clicks",
            Schema.of(
                    Column.notNull("click", Type.BIGINT),
                    Column.notNull("user", Type.BIGINT),
                    Column.notNull("at", Type.TIMESTAMP)),
            "user");
    private final int userCount;

    Shop(int userCount, int clickCount) {
        this.userCount = userCount;
        Random random = new Random(1);
        database.write(() -> {
            for (long id = 0; id < userCount; id++) {
                users.insert(id, COUNTRIES.get(random.nextInt(COUNTRIES.size())), FIRST_CREDIT);
            }
            for (long id = 0; id < clickCount; id++) {
                clicks.insert(id, random.nextLong(userCount), id * (MICROS_PER_DAY / clickCount));
            }
        });
    }

    /** Moves credit from one user to another, which leaves the total as it is. */
    void transfer(Random random) {
        database.write(() -> {
            users.add(random.nextLong(userCount), "credit", -1);
            users.add(random.nextLong(userCount), "credit", 1);
        });
    }

    Plan totalCredit() {
        return database.snapshot()
                .scan(users)
                .aggregate(count().as("users"), sum("credit").as("credit"));
    }

    /** The report: two parallel scans, a hash join and an aggregate. */
    Plan clicksByCountry() {
        Snapshot now = database.snapshot();
        return now.scan(clicks)
                .join(now.scan(users), on("user", "id"))
                .groupBy("country")
                .aggregate(count().as("clicks"), max("at").as("latest"))
                .orderBy(asc("country"));
    }

    /** The same around a custom operator, for which the planner adds an exchange and a sort. */
    Plan visitsByCountry() {
        Snapshot now = database.snapshot();
        return now.scan(clicks)
                .apply(new GroupIntoVisits("user", "at", Duration.ofMinutes(30)))
                .join(now.scan(users), on("user", "id"))
                .groupBy("country")
                .aggregate(
                        count().as("visits"),
                        sum("clicks").as("clicks"),
                        max("clicks").as("longest"))
                .orderBy(asc("country"));
    }

    /** The source takes the condition on the key, and the join looks each user up in the index. */
    Plan clicksOfUsersBelow(long id) {
        Snapshot now = database.snapshot();
        return now.scan(users)
                .filter(col("id").lt(id))
                .join(now.index(clicks, "user"), on("id", "user"))
                .groupBy("id")
                .aggregate(count().as("clicks"))
                .orderBy(asc("id"));
    }

    /** Reads a snapshot while it writes the table, so it never meets its own changes. */
    Plan grantCredit(String country, long amount) {
        return database.snapshot()
                .scan(users)
                .filter(col("country").eq(country))
                .select(col("id"), lit(amount).as("amount"))
                .apply(new AddToColumn(database, users, "credit"))
                .aggregate(sum("changed").as("changed"));
    }

    @Override
    public void close() {
        database.close();
    }
}
