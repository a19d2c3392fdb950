package dev.anabranch.stream;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.RunMode;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitAndNumberingTest extends EngineFixture {
    private final Plan numbers = NumberSource.scan(10, 50);
    private final Plan ordered = numbers.orderBy(asc("n"));

    @ParameterizedTest
    @CsvSource({"0, 0", "0, 1", "7, 7", "49, 2", "490, 20", "500, 1", "3, 9223372036854775806", "9223372036854775807, 5"
    })
    void anOffsetAndALimitApplyOnceHoweverManyLanesThereAre(long offset, long count) {
        long from = Math.min(500, offset);
        long to = Math.min(500, from + Math.min(500, count));
        assertSequence(ordered.offset(offset).limit(count), NumberSource.rows(from, to));
        for (RunMode mode : RunMode.values()) {
            assertThat(checked.rows(numbers.offset(offset).limit(count), mode.options()))
                    .hasSize((int) (to - from))
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void limitsOffsetsAndFiltersApplyInTheOrderWritten() {
        assertSequence(ordered.limit(20).offset(15), NumberSource.rows(15, 20));
        assertSequence(ordered.offset(5).offset(5).limit(30).limit(10), NumberSource.rows(10, 20));
        assertSequence(ordered.limit(20).filter(col("n").ge(18)), NumberSource.rows(18, 20));
        assertSequence(ordered.filter(col("n").ge(100)).limit(2), NumberSource.rows(100, 102));
        assertSequence(ordered.limit(20).orderBy(desc("n")).limit(2), List.of(row(19L), row(18L)));
        assertRows(numbers.limit(77).aggregate(count()), List.of(row(77L)));
    }

    @Test
    void aSatisfiedLimitClosesAnEndlessSource() {
        GeneratedSource endless = NumberSource.endless();
        assertRows(Plan.scan(endless).filter(col("n").lt(5)).limit(5), NumberSource.rows(0, 5));
        assertThat(endless.openReaders()).isZero();
    }

    @Test
    void numbersRowsInAnOrder() {
        List<List<Object>> expected =
                LongStream.range(0, 500).mapToObj(i -> row(499 - i, i + 1)).toList();
        assertSequence(numbers.numberRows("place", desc("n")), expected);
        assertSequence(numbers.orderBy(desc("n")).numberRows("place"), expected);
        assertSequence(numbers.numberRows("place", desc("n")).offset(100).limit(3), expected.subList(100, 103));
        assertSequence(numbers.numberRows("place", desc("n")).orderBy(asc("n")).limit(1), List.of(row(0L, 500L)));
    }

    @Test
    void numbersRowsAsTheyComeWithoutAGap() {
        assertSequence(numbers.numberRows("place").select("place"), NumberSource.rows(1, 501));
        assertRows(numbers.filter(col("n").lt(0)).numberRows("place"), List.of());
    }

    @Test
    void aColumnThatIsReplacedLosesItsOrder() {
        assertSequence(ordered.withColumn("n", lit(499).minus(col("n"))).orderBy(asc("n")), NumberSource.rows(0, 500));
    }
}
