package dev.anabranch.exchanges;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.QueryOptions;
import dev.anabranch.profile.ExchangeProfile;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Tables of a key {@code k} and the row's number {@code v}, and what exchange tests share about them. */
final class KeyedRows {
    static final Schema SCHEMA = Schema.of(Column.notNull("k", Type.BIGINT), Column.notNull("v", Type.BIGINT));
    static final SortKey BY_KEY = SortKey.asc("k");
    static final JoinKeys ON_KEY = JoinKeys.on("k", "k");

    /** Channels of one packet of at most 16 rows, which overflow straight to disk. */
    static final QueryOptions TIGHT = QueryOptions.defaults()
            .withForcedLanes(3)
            .withBatchRows(64)
            .withPageBytes(256)
            .withChannelDepth(1)
            .withOverflowAllowance(0);

    private KeyedRows() {}

    static GeneratedSource table(int splits, long rowsPerSplit, LongUnaryOperator key, SortKey... order) {
        return new GeneratedSource(
                SCHEMA,
                splits,
                rowsPerSplit,
                (index, row) -> row.setLong(0, key.applyAsLong(index)).setLong(1, index),
                order);
    }

    /** A scan whose keys are declared to ascend. */
    static Plan sorted(int splits, long rowsPerSplit, LongUnaryOperator key) {
        return Plan.scan(table(splits, rowsPerSplit, key, BY_KEY));
    }

    /** The same as the right input of a join, with {@code w} for {@code v}. */
    static Plan sortedRight(int splits, long rowsPerSplit, LongUnaryOperator key) {
        return sorted(splits, rowsPerSplit, key).rename("v", "w");
    }

    static List<Long> column(List<List<Object>> rows, int index) {
        return rows.stream().map(row -> (Long) row.get(index)).toList();
    }

    static List<Long> upTo(long end) {
        return LongStream.range(0, end).boxed().toList();
    }

    static List<Long> ascending(List<Long> values) {
        return values.stream().sorted().toList();
    }

    static long total(QueryProfile profile, ToLongFunction<ExchangeProfile> figure) {
        return profile.exchanges().stream().mapToLong(figure).sum();
    }

    /** The topmost exchange into several lanes. */
    static NodeProfile exchangeOf(QueryProfile profile) {
        return profile.nodes().stream()
                .filter(node -> node.name().equals("exchange"))
                .findFirst()
                .orElseThrow();
    }
}
