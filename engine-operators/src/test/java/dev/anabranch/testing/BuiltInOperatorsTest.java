package dev.anabranch.testing;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.JoinKeys.onNullSafe;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.function.WindowFunctions.rank;
import static dev.anabranch.function.WindowFunctions.windowed;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.function.Window;
import dev.anabranch.source.TableIndex;
import dev.anabranch.support.PlainSql;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.RowWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every built-in operator passes the kit, against plain Java. */
class BuiltInOperatorsTest {
    /** Another seed, or more runs of each kind, makes a longer search: {@code -Dkit.seed=2 -Dkit.runs=200}. */
    private static final long SEED = Long.getLong("kit.seed", 1);

    private static final int RUNS = Integer.getInteger("kit.runs", 2);

    private static final Schema LEFT = Schema.of(
            Column.nullable("k", Type.INT), Column.notNull("v", Type.BIGINT), Column.nullable("text", Type.VARCHAR));
    private static final Schema RIGHT = Schema.of(Column.nullable("key", Type.INT), Column.notNull("w", Type.BIGINT));
    private static final SortKey[] TOTAL_ORDER = {desc("k"), asc("text"), asc("v")};

    private static OperatorCheck tuned(OperatorCheck check) {
        return check.seed(SEED).mostRunsOfEachKind(RUNS).smallValues();
    }

    private static OperatorCheck check(UnaryOperator<Plan> plan) {
        return tuned(OperatorCheck.ofPlan(plan)).randomInputs(LEFT);
    }

    private static List<List<Object>> sorted(List<Row> rows) {
        return rows.stream()
                .map(Row::values)
                .sorted(PlainSql.order(LEFT, TOTAL_ORDER))
                .toList();
    }

    private static List<Object> beside(List<Object> left, Object... more) {
        return Stream.concat(left.stream(), Arrays.stream(more)).toList();
    }

    private static Collection<List<Row>> groups(List<Row> rows, String... keys) {
        return rows.stream()
                .collect(Collectors.groupingBy(
                        row -> Stream.of(keys).map(row::get).toList()))
                .values();
    }

    private static Long total(List<Row> rows) {
        return rows.isEmpty()
                ? null
                : rows.stream().mapToLong(row -> row.getLong("v")).sum();
    }

    @Test
    void filterAndProject() {
        check(plan -> plan.filter(col("v").gt(-2))
                        .select(col("k"), col("v").times(2).as("twice"), col("text")))
                .agreesWith(rows -> rows.stream()
                        .filter(row -> row.getLong("v") > -2)
                        .map(row -> row(row.get("k"), 2 * row.getLong("v"), row.get("text")))
                        .toList());
    }

    @Test
    void sort() {
        check(plan -> plan.orderBy(TOTAL_ORDER)).inOrder().agreesWith(BuiltInOperatorsTest::sorted);
    }

    @Test
    void sortInEachLaneUnderAMerge() {
        check(plan -> plan.sortEachLane(TOTAL_ORDER).exchange(Exchange.gather().merging(TOTAL_ORDER)))
                .inOrder()
                .agreesWith(BuiltInOperatorsTest::sorted);
    }

    @Test
    void topRowsWithAnOffset() {
        check(plan -> plan.orderBy(TOTAL_ORDER).offset(2).limit(4))
                .inOrder()
                .agreesWith(rows -> sorted(rows).stream().skip(2).limit(4).toList());
    }

    @Test
    void rowNumbers() {
        check(plan -> plan.numberRows("number", TOTAL_ORDER)).inOrder().agreesWith(rows -> {
            Iterator<Long> numbers = LongStream.iterate(1, n -> n + 1).iterator();
            return sorted(rows).stream().map(row -> beside(row, numbers.next())).toList();
        });
    }

    @Test
    void groups() {
        check(plan -> plan.groupBy("k", "text").aggregate(count(), sum("v")))
                .agreesWith(rows -> groups(rows, "k", "text").stream()
                        .map(group -> row(group.get(0).get("k"), group.get(0).get("text"), group.size(), total(group)))
                        .toList());
    }

    @Test
    void groupsOfSortedRows() {
        check(plan -> plan.exchange(Exchange.gather())
                        .sortEachLane(asc("k"))
                        .groupBy("k")
                        .aggregate(sum("v")))
                .agreesWith(rows -> groups(rows, "k").stream()
                        .map(group -> row(group.get(0).get("k"), total(group)))
                        .toList());
    }

    @Test
    void oneGroupWithADistinctCount() {
        check(plan -> plan.aggregate(sum("v"), count("text").distinct(), max("text")))
                .agreesWith(rows -> {
                    List<Object> texts = rows.stream()
                            .flatMap(row -> Stream.ofNullable(row.get("text")))
                            .distinct()
                            .toList();
                    return List.of(row(
                            total(rows),
                            texts.size(),
                            texts.stream().max(PlainSql::compare).orElse(null)));
                });
    }

    @Test
    void rollup() {
        check(plan -> plan.rollup("k").aggregate(sum("v")))
                .agreesWith(rows -> Stream.concat(
                                groups(rows, "k").stream()
                                        .map(group -> row(group.get(0).get("k"), total(group))),
                                Stream.of(row(null, total(rows))))
                        .toList());
    }

    @Test
    void windows() {
        check(plan -> plan.window(
                        Window.partitionBy("k").orderBy(asc("v")),
                        rank().as("rank"),
                        windowed(sum("v")).as("running")))
                .agreesWith(rows -> groups(rows, "k").stream()
                        .flatMap(group -> group.stream().map(row -> {
                            long v = row.getLong("v");
                            return beside(
                                    row.values(),
                                    1
                                            + group.stream()
                                                    .filter(other -> other.getLong("v") < v)
                                                    .count(),
                                    total(group.stream()
                                            .filter(other -> other.getLong("v") <= v)
                                            .toList()));
                        }))
                        .toList());
    }

    @Test
    void aSharedSubPlanUnderAUnion() {
        check(plan -> {
                    Plan shared = plan.filter(col("v").ne(0));
                    return shared.unionAll(shared);
                })
                .agreesWith(rows -> rows.stream()
                        .filter(row -> row.getLong("v") != 0)
                        .flatMap(row -> Stream.of(row, row))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void intersectAndExceptAll(boolean isExcept) {
        Schema keys = RIGHT.retain(Set.of("key"));
        tuned(OperatorCheck.ofPlan((left, right) -> isExcept ? left.exceptAll(right) : left.intersectAll(right)))
                .randomInputs(keys, keys)
                .agreesWith((left, right) -> {
                    List<Row> unmatched = new ArrayList<>(right);
                    return left.stream()
                            .filter(row -> unmatched.remove(row) != isExcept)
                            .toList();
                });
    }

    /** Each way to join, with the rule by which it matches rows. */
    enum Method {
        HASH(on("k", "key")),
        PARTITIONED(on("k", "key").partitioned()),
        MERGE(on("k", "key").byMerge()),
        LOOPS(on(col("k").minus(col("key")).eq(0)));

        @SuppressWarnings("ImmutableEnumChecker") // Join keys are immutable.
        final JoinKeys keys;

        Method(JoinKeys keys) {
            this.keys = keys.where(col("v").ne(col("w")));
        }

        static boolean matches(Row left, Row right) {
            return !left.isNull("k")
                    && left.get("k").equals(right.get("key"))
                    && left.getLong("v") != right.getLong("w");
        }
    }

    private static OperatorCheck checkJoin(BinaryOperator<Plan> join) {
        return tuned(OperatorCheck.ofPlan(join)).randomInputs(LEFT, RIGHT);
    }

    private static List<List<Object>> joined(List<Row> left, List<Row> right, boolean keepsLeft, boolean keepsRight) {
        List<List<Object>> rows = new ArrayList<>();
        for (Row one : left) {
            List<Row> matches =
                    right.stream().filter(other -> Method.matches(one, other)).toList();
            matches.forEach(
                    other -> rows.add(beside(one.values(), other.values().toArray())));
            if (keepsLeft && matches.isEmpty()) {
                rows.add(beside(one.values(), null, null));
            }
        }
        right.stream()
                .filter(other -> keepsRight && left.stream().noneMatch(one -> Method.matches(one, other)))
                .forEach(other ->
                        rows.add(beside(row(null, null, null), other.values().toArray())));
        return rows;
    }

    @ParameterizedTest
    @EnumSource
    void fullJoin(Method method) {
        checkJoin((left, right) -> left.fullJoin(right, method.keys))
                .agreesWith((left, right) -> joined(left, right, true, true));
    }

    @ParameterizedTest
    @EnumSource(names = {"HASH", "MERGE"})
    void innerJoin(Method method) {
        checkJoin((left, right) -> left.join(right, method.keys))
                .agreesWith((left, right) -> joined(left, right, false, false));
    }

    @Test
    void antiJoin() {
        checkJoin((left, right) -> left.antiJoin(right, Method.HASH.keys))
                .agreesWith((left, right) -> left.stream()
                        .filter(one -> right.stream().noneMatch(other -> Method.matches(one, other)))
                        .toList());
    }

    @Test
    void rightSemiJoinOnNullSafeKeys() {
        checkJoin((left, right) -> left.rightSemiJoin(right, onNullSafe("k", "key")))
                .agreesWith((left, right) -> right.stream()
                        .filter(other -> left.stream().anyMatch(one -> Objects.equals(one.get("k"), other.get("key"))))
                        .toList());
    }

    @Test
    void markJoin() {
        checkJoin((left, right) -> left.markJoin(right, on("k", "key"), "mark")).agreesWith((left, right) -> {
            List<Object> keys =
                    right.stream().map(row -> row.get("key")).collect(Collectors.toCollection(ArrayList::new));
            return left.stream()
                    .map(row -> {
                        boolean isFound = !row.isNull("k") && keys.contains(row.get("k"));
                        boolean isOpen = !isFound && !keys.isEmpty() && (row.isNull("k") || keys.contains(null));
                        return beside(row.values(), isOpen ? null : (Object) isFound);
                    })
                    .toList();
        });
    }

    @Test
    void lookups() {
        // The key k has k mod 3 rows.
        TableIndex index = new TableIndex() {
            @Override
            public Schema schema() {
                return RIGHT;
            }

            @Override
            public List<String> keys() {
                return List.of("key");
            }

            @Override
            public Cursor open() {
                return new Cursor() {
                    private long key;
                    private int left;

                    @Override
                    public void seek(Row sought) {
                        key = sought.getLong("key");
                        left = Math.floorMod(key, 3);
                    }

                    @Override
                    public boolean next(RowWriter row) {
                        row.setLong(0, key).setLong(1, left);
                        return left-- > 0;
                    }
                };
            }
        };
        check(plan -> plan.join(index, on("k", "key")))
                .agreesWith(rows -> rows.stream()
                        .filter(row -> !row.isNull("k"))
                        .flatMap(row -> LongStream.rangeClosed(1, Math.floorMod(row.getLong("k"), 3))
                                .mapToObj(w -> beside(row.values(), row.get("k"), w)))
                        .toList());
    }
}
