package dev.anabranch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.avg;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.Need;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.SampleTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Mistakes are refused by the call that makes them. */
class RefusalTest extends EngineFixture {
    private static final Plan PEOPLE = SampleTable.of(
                    Schema.of(Column.notNull("id", Type.INT), Column.nullable("name", Type.VARCHAR)),
                    1,
                    i -> row(1, "a"))
            .scan();
    private static final Plan NUMBERS = NumberSource.scan(1, 1);

    private static Arguments call(String expected, ThrowingCallable call) {
        return Arguments.of(expected, call);
    }

    static Stream<ThrowingCallable> wrongNames() {
        return Stream.of(
                () -> PEOPLE.filter(col("Name").isNull()),
                () -> PEOPLE.filter(col("id").gt(0)).filter(col("Name").isNull()),
                () -> PEOPLE.select("id", "Name"),
                () -> PEOPLE.withColumn("x", col("Name")),
                () -> PEOPLE.rename("Name", "x"),
                () -> PEOPLE.join(NUMBERS, on("Name", "n")),
                () -> NUMBERS.mergeJoin(PEOPLE, on("n", "id").and("n", "Name")),
                () -> PEOPLE.groupBy("Name"),
                () -> PEOPLE.groupBy("id").aggregate(max("Name")),
                () -> PEOPLE.orderBy(asc("id"), desc("Name")),
                () -> PEOPLE.sortEachLane(asc("Name")),
                () -> PEOPLE.numberRows("x", asc("Name")),
                () -> PEOPLE.exchange(Exchange.hash(2, "Name")),
                () -> PEOPLE.apply(HostOperator.observing(batch -> {}).needing(Need.together(List.of("Name")))),
                () -> Plan.scan(new GeneratedSource(PEOPLE.schema(), 0, 0, (i, row) -> {}, asc("Name"))));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("wrongNames")
    void aWrongNameIsRefusedWithTheRightOnes(ThrowingCallable verb) {
        assertFails(ErrorCategory.INVALID_PLAN, verb).hasMessageContainingAll("\"Name\"", "[id, name]");
    }

    static Stream<Arguments> wrongPlans() {
        return Stream.of(
                call("BOOLEAN", () -> PEOPLE.filter(col("id"))),
                call("BOOLEAN", () -> PEOPLE.filter(col("id").gt(0)).filter(col("id"))),
                call("VARCHAR", () -> PEOPLE.withColumn("x", col("name").plus(1))),
                call("takes a number, not VARCHAR", () -> PEOPLE.aggregate(sum("name"))),
                call("takes a number, not VARCHAR", () -> PEOPLE.aggregate(avg("name"))),
                call("name VARCHAR to n BIGINT", () -> PEOPLE.join(NUMBERS, on("name", "n"))),
                call("two columns are named \"name\"", () -> PEOPLE.mergeJoin(PEOPLE, on("id", "id"))),
                call("two columns are named \"id\"", () -> PEOPLE.rename("name", "id")),
                call("two columns are named \"id\"", () -> PEOPLE.numberRows("id")),
                call("two columns are named \"id\"", () -> PEOPLE.groupBy("id").aggregate(count().as("id"))),
                call("negative", () -> PEOPLE.limit(-1)),
                call("negative", () -> PEOPLE.offset(-1)),
                call("at least one key", () -> PEOPLE.orderBy()),
                call("at least one key", () -> PEOPLE.sortEachLane()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("wrongPlans")
    void aWrongTypeOrArgumentIsRefused(String expected, ThrowingCallable verb) {
        assertFails(ErrorCategory.INVALID_PLAN, verb).hasMessageContaining(expected);
    }

    static Stream<Arguments> wrongSettings() {
        QueryOptions options = QueryOptions.defaults();
        return Stream.of(
                call(
                        "workers must be at least 0, not -1",
                        () -> Engine.builder().workers(-1)),
                call(
                        "workers must be at most 512, not 513",
                        () -> Engine.builder().workers(513)),
                call("memory budget", () -> Engine.builder().memoryBudget(0)),
                call("disk quota", () -> Engine.builder().diskQuota(-1)),
                call("slice", () -> Engine.builder().slice(Duration.ofSeconds(Long.MIN_VALUE))),
                call("is not a directory", () -> Engine.builder().spillDirectory(Path.of("no such directory"))),
                call("lanes must be at least 1", () -> options.withMaxLanes(0)),
                call("lanes must be at most 512", () -> options.withForcedLanes(513)),
                call("batch must be at least 1", () -> options.withBatchRows(0)),
                call("batch must be at most", () -> options.withBatchRows(Integer.MAX_VALUE)),
                call("page size must be at most", () -> options.withPageBytes(Integer.MAX_VALUE)),
                call("memory limit", () -> options.withMemoryLimit(0)),
                call("channel depth", () -> options.withChannelDepth(0)),
                call("fusion", () -> options.withFusionAfter(-1)),
                call("allowance", () -> options.withOverflowAllowance(-1)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("wrongSettings")
    void aSettingOutOfRangeIsRefusedByName(String expected, ThrowingCallable setting) {
        assertThatIllegalArgumentException().isThrownBy(setting).withMessageContaining(expected);
    }

    @Test
    void settingsAtTheEndsOfTheirRangesWork() {
        Duration forEver = Duration.ofSeconds(Long.MAX_VALUE);
        use(Engine.builder()
                .workers(2)
                .slice(forEver)
                .memoryBudget(Long.MAX_VALUE)
                .diskQuota(Long.MAX_VALUE));
        Plan plan = NumberSource.scan(4, 50).groupBy("n").aggregate().orderBy(asc("n"));
        QueryOptions most = lanes(512)
                .withDeadline(forEver)
                .withBatchRows(1 << 20)
                .withPageBytes(128 << 20)
                .withChannelDepth(Integer.MAX_VALUE)
                .withOverflowAllowance(Long.MAX_VALUE);

        assertThat(checked.rows(plan, most)).isEqualTo(NumberSource.rows(0, 200));
        assertThat(checked.rows(plan, lanes(2).withBatchRows(1).withPageBytes(1).withChannelDepth(1)))
                .isEqualTo(NumberSource.rows(0, 200));
    }
}
