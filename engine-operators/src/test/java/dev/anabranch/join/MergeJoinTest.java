package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergeJoinTest extends InnerJoinContract {
    @Override
    Plan join(Plan left, Plan right, JoinKeys keys) {
        return left.mergeJoin(right, keys);
    }

    /** Keys in ascending order, each {@code run} times. */
    private static GeneratedSource runs(String prefix, int run, long rowsPerSplit) {
        Schema schema = Schema.of(Column.notNull("k", Type.BIGINT), Column.notNull(prefix + "id", Type.BIGINT));
        return new GeneratedSource(
                schema, 3, rowsPerSplit, (i, row) -> row.setLong(0, i / run).setLong(1, i), asc("k"));
    }

    @Test
    void pairsRunsWhereverBatchesCutThem() {
        for (int leftRun = 1; leftRun <= 5; leftRun++) {
            for (int rightRun = 1; rightRun <= 6; rightRun++) {
                List<List<Object>> expected = new ArrayList<>();
                for (long l = 0; l < 30; l++) {
                    for (long r = 0; r < 33; r++) {
                        if (l / leftRun == r / rightRun) {
                            expected.add(row(l / leftRun, l, r));
                        }
                    }
                }
                Plan plan = join(Plan.scan(runs("l", leftRun, 10)), Plan.scan(runs("r", rightRun, 11)), on("k", "k"));
                for (int batchRows = 1; batchRows <= 7; batchRows++) {
                    PlainSql.assertSameSequence(
                            List.of(leftRun, rightRun, batchRows),
                            checked.rows(plan, lanes(1).withBatchRows(batchRows)),
                            expected);
                }
            }
        }
    }

    @Test
    void neitherSortsSortedInputsNorItsOwnOutput() {
        Plan plan = join(Plan.scan(runs("l", 2, 100)), Plan.scan(runs("r", 1, 100)), on("k", "k"))
                .orderBy(asc("k"))
                .select("k");
        assertThat(plan.explain()).doesNotContain("sort");
        assertSequence(plan, LongStream.range(0, 300).mapToObj(i -> row(i / 2)).toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void stopsReadingOneInputWhenTheOtherEnds(boolean leftIsEndless) {
        Plan endless = Plan.scan(runs("e", 1, Long.MAX_VALUE / 4));
        Plan few = Plan.scan(runs("f", 1, 5));
        Plan plan = leftIsEndless ? join(endless, few, on("k", "k")) : join(few, endless, on("k", "k"));
        assertThat(checked.rows(plan, lanes(1))).hasSize(15);
    }
}
