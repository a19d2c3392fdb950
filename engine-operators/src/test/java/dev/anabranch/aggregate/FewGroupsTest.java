package dev.anabranch.aggregate;

import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.QueryOptions;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates with so few possible keys that groups are found by array index and summed without a carry. */
class FewGroupsTest extends EngineFixture {
    private static final int SPLITS = 6;
    private static final int SPLIT_ROWS = 20_000;
    private static final Schema SCHEMA = Schema.of(
            Column.nullable("number", Type.BIGINT),
            Column.nullable("text", Type.VARCHAR),
            Column.notNull("v", Type.BIGINT));

    /** Each split has its own dictionary and may have wider keys or NULLs. A small limit clears the table often. */
    @ParameterizedTest
    @CsvSource({"1, 0, 1000000000", "2, 1000000000000, 1000000000", "3, 0, 1500000", "4, 1000000000000, 1500000"})
    void groupsStayApartWhileTheFormsOfTheirKeysChange(int seed, long fuseAfterRows, long memoryLimit) {
        SplittableRandom random = new SplittableRandom(seed);
        MemoryTable.Builder table = MemoryTable.builder("t", SCHEMA).splitRows(SPLIT_ROWS);
        List<List<Object>> rows = new ArrayList<>();
        for (int split = 0; split < SPLITS; split++) {
            long edge = split < 3 ? 1 << 7 : split < 5 ? 1 << 15 : 1L << 31;
            for (int i = 0; i < SPLIT_ROWS; i++) {
                long number = random.nextBoolean() ? edge - 1 - random.nextInt(100) : random.nextInt(100) - edge;
                List<Object> row = row(
                        split == 1 && i % 50 == 0 ? null : number,
                        split % 2 == 0 && i % 30 == 0 ? null : "word " + (split + random.nextInt(9)),
                        random.nextLong(-1000, 1000));
                rows.add(row);
                table.addRow(row.toArray());
            }
        }
        Plan scan = Plan.scan(table.build());
        QueryOptions options = lanes(1).withFusionAfter(fuseAfterRows).withMemoryLimit(memoryLimit);
        for (int[] keys : new int[][] {{0, 1}, {1, 2}, {0, 2}}) {
            Map<List<Object>, Long> sums = rows.stream()
                    .collect(Collectors.toMap(
                            row -> row.subList(keys[0], keys[1]), row -> (Long) row.get(2), Long::sum));
            Plan plan = scan.groupBy(SCHEMA.names().subList(keys[0], keys[1]).toArray(String[]::new))
                    .aggregate(sum("v"));
            assertThat(checked.rows(plan, options).stream()
                            .collect(Collectors.toMap(row -> row.subList(0, row.size() - 1), row -> row.getLast())))
                    .isEqualTo(sums);
        }
    }

    /** The later rows have as many bytes as rows, but in values of no letter and of two. */
    @Test
    void singleLettersStayApartFromLaterValuesThatStartAlike() {
        int rows = 4 * SPLIT_ROWS;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int[] offsets = new int[rows + 1];
        Map<String, Long> counts = new HashMap<>();
        for (int i = 0; i < rows; i++) {
            String value = i < 3 * SPLIT_ROWS ? "ANR".substring(i % 3, i % 3 + 1) : i % 2 == 0 ? "" : "AN";
            bytes.writeBytes(value.getBytes(StandardCharsets.UTF_8));
            offsets[i + 1] = bytes.size();
            counts.merge(value, 1L, Long::sum);
        }
        Batch flags = Batch.of(rows, Vector.of(Type.VARCHAR, Storage.ofBytes(bytes.toByteArray(), offsets)));
        TableSource source = new TableSource() {
            @Override
            public Schema schema() {
                return Schema.of(Column.notNull("flag", Type.VARCHAR));
            }

            @Override
            public List<Split> splits(ScanRequest request) {
                return List.of(() -> request.readBatch(flags));
            }
        };

        assertThat(checked.rows(Plan.scan(source).groupBy("flag").aggregate(count()), lanes(1)).stream()
                        .collect(Collectors.toMap(row -> row.get(0), row -> row.get(1))))
                .isEqualTo(counts);
    }

    /** Each product has 51 bits, the most that is added without a carry, and the sum passes 2^63 several times. */
    @ParameterizedTest
    @ValueSource(ints = {-1, 1})
    void aSumOfTheLargestNarrowValuesCarriesInTime(int sign) {
        int rows = 1 << 16;
        long value = sign * 999_999_999_999_999L;
        MemoryTable.Builder table = MemoryTable.builder("t", Schema.of(Column.notNull("v", Type.decimal(15, 0))));
        IntStream.range(0, rows).forEach(_ -> table.addRow(BigDecimal.valueOf(value)));
        Plan plan = Plan.scan(table.build()).aggregate(count(), sum("v"));
        for (int batchRows : new int[] {4096, 4097, 16_384}) {
            assertThat(checked.rows(plan, lanes(1).withBatchRows(batchRows).withFusionAfter(0)))
                    .containsExactly(row((long) rows, BigDecimal.valueOf(value).multiply(BigDecimal.valueOf(rows))));
        }
    }
}
