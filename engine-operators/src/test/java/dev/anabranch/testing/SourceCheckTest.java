package dev.anabranch.testing;

import static dev.anabranch.expression.Expressions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.expression.Comparison;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Operation;
import dev.anabranch.sample.ValueGenerator;
import dev.anabranch.source.Bounds;
import dev.anabranch.source.RowCursor;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.SampleValues;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.RowWriter;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The kit passes an honest source, and catches each lie. */
class SourceCheckTest {
    private static final List<List<Object>> ROWS = NumberSource.rows(0, 12);

    /** The numbers from 0 to 11 in three splits. It supports {@code n >= literal} exactly. */
    private static class Honest implements TableSource {
        final AtomicInteger open = new AtomicInteger();

        @Override
        public Schema schema() {
            return NumberSource.SCHEMA;
        }

        @Override
        public List<SortKey> order() {
            return List.of(SortKey.asc("n"));
        }

        @Override
        public FilterSupport supports(Expression condition) {
            return Comparison.of(condition)
                            .filter(each -> each.operation() == Operation.GREATER_OR_EQUAL
                                    && takes(each.literal().value()))
                            .isPresent()
                    ? FilterSupport.EXACT
                    : FilterSupport.NONE;
        }

        boolean takes(Object literal) {
            return literal instanceof Long;
        }

        boolean keeps(long n, long least) {
            return n >= least;
        }

        LongStream numbersOf(int split) {
            return LongStream.range(4L * split, 4L * split + 4);
        }

        boolean closesBeforeItsEnd() {
            return true;
        }

        @Override
        public List<Split> splits(ScanRequest request) {
            return IntStream.range(0, 3)
                    .<Split>mapToObj(split -> () -> read(split, request))
                    .toList();
        }

        SplitReader read(int split, ScanRequest request) {
            Iterator<Long> rest = numbersOf(split)
                    .filter(n -> request.filters().stream()
                            .map(filter -> (Number) Comparison.of(filter)
                                    .orElseThrow()
                                    .literal()
                                    .value())
                            .allMatch(least -> keeps(n, least.longValue())))
                    .iterator();
            open.incrementAndGet();
            return request.readRows(new RowCursor() {
                @Override
                public boolean next(RowWriter row) {
                    boolean hasNext = rest.hasNext();
                    if (hasNext) {
                        row.setLong(0, rest.next());
                    }
                    return hasNext;
                }

                @Override
                public void close() {
                    open.addAndGet(closesBeforeItsEnd() || !rest.hasNext() ? -1 : 0);
                }
            });
        }
    }

    private static void assertCaught(Honest source, String... parts) {
        assertThatThrownBy(() -> SourceCheck.of(source)
                        .releases("cursors", source.open::get)
                        .produces(ROWS))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(parts);
    }

    @Test
    void anHonestSourcePasses() {
        Honest source = new Honest();
        SourceCheck.of(source)
                .condition(col("n").ge(5L))
                .releases("cursors", source.open::get)
                .produces(ROWS);
        assertThatThrownBy(() -> SourceCheck.of(source).condition(col("n").lt(5L)))
                .hasMessageContaining("does not support n < 5");
    }

    @Test
    void aMemoryTableOfEveryTypePasses() {
        Schema schema = Schema.of(SampleValues.types().stream()
                .map(type -> Column.nullable("c" + type, type))
                .toList());
        List<List<Object>> rows = new ValueGenerator(new Random(1)).rows(schema, 12);
        MemoryTable.Builder table = MemoryTable.builder("all", schema).splitRows(2);
        rows.forEach(row -> table.addRow(row.toArray()));

        SourceCheck.of(table.build()).mostRunsOfEachKind(25).produces(rows);
    }

    @Test
    void splitsThatOverlapOrLeaveAGapAreFound() {
        for (int length : new int[] {3, 5}) {
            assertCaught(
                    new Honest() {
                        @Override
                        LongStream numbersOf(int split) {
                            return LongStream.range(4L * split, 4L * split + length);
                        }
                    },
                    length == 3 ? "missing:\n    [3]" : "unexpected:\n    [4]");
        }
    }

    @Test
    void aFalseOrderIsFound() {
        assertCaught(
                new Honest() {
                    @Override
                    LongStream numbersOf(int split) {
                        return super.numbersOf(2 - split);
                    }
                },
                "claims the order n, but one lane gave [11] before [4]");
    }

    @Test
    void aFilterThatIsOffByOneIsFound() {
        assertCaught(
                new Honest() {
                    @Override
                    boolean keeps(long n, long least) {
                        return n > least;
                    }
                },
                "missing",
                "the condition n >= 0");
    }

    @Test
    void anExactFilterThatRoundsItsLiteralIsFound() {
        assertCaught(
                new Honest() {
                    @Override
                    boolean takes(Object literal) {
                        return literal != null;
                    }
                },
                "unexpected",
                ".5");
    }

    @Test
    void splitsThatShareABufferAreFound() {
        assertCaught(
                new Honest() {
                    private final long[] page = new long[4];

                    @Override
                    SplitReader read(int split, ScanRequest request) {
                        Arrays.setAll(page, i -> 4L * split + i);
                        return request.readBatch(NumberSource.batch(page));
                    }
                },
                "2 lanes");
    }

    @Test
    void aCursorThatIsLeftOpenByAnEarlyEndIsFound() {
        assertCaught(
                new Honest() {
                    @Override
                    boolean closesBeforeItsEnd() {
                        return false;
                    }
                },
                "leaked cursors");
    }

    @Test
    void falseBoundsAreFound() {
        Honest source = new Honest() {
            @Override
            LongStream numbersOf(int split) {
                return LongStream.of(split);
            }

            @Override
            public Optional<Bounds> bounds(String column) {
                return Optional.of(new Bounds(0L, 1L));
            }
        };
        assertThatThrownBy(() -> SourceCheck.of(source).produces(List.of(0, 1, 2)))
                .hasMessageContaining("claims that n lies between 0 and 1, but has [2]");
    }

    @Test
    void aFalseClaimOfUniquenessIsFound() {
        Honest zeros = new Honest() {
            @Override
            LongStream numbersOf(int split) {
                return LongStream.of(0);
            }

            @Override
            public boolean isUnique(String column) {
                return true;
            }
        };
        assertThatThrownBy(() -> SourceCheck.of(zeros).produces(List.of(0, 0, 0)))
                .hasMessageContaining("claims that n is unique, but has [0] twice");
        assertThat(zeros.open).hasValue(0);
    }
}
