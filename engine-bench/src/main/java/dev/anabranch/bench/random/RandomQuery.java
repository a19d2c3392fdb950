package dev.anabranch.bench.random;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A query as a plan and as SQL, whose answer does not depend on how it is run.
 *
 * @param orderColumns the columns that the result is sorted by
 */
public record RandomQuery(Plan plan, Map<String, @Nullable Object> parameters, String sql, List<String> orderColumns) {
    /** A query with the rows that it gives on one lane with memory to spare. */
    public record Solved(RandomQuery query, Answer answer) {}

    /** A query whose last digits may depend on the order of addition. Its sources answer to the hazards. */
    public static RandomQuery draw(Dice dice, List<RandomTable> tables, Hazards hazards) {
        try (Engine serial = serialEngine()) {
            return new RandomQueries(new Draft(dice, hazards, serial), tables).query(true);
        }
    }

    /** A query that has exactly one answer and meets no overflow on the way to it. */
    public static Solved solved(Dice dice, List<RandomTable> tables, Hazards hazards) {
        try (Engine serial = serialEngine()) {
            while (true) {
                RandomQuery drawn = new RandomQueries(new Draft(dice, hazards, serial), tables).query(false);
                try (Query query = drawn.start(serial, serial.options())) {
                    return new Solved(drawn, new Answer(query.toList(), drawn.orderColumns, Long.MAX_VALUE));
                } catch (QueryException e) {
                    if (e.category() != ErrorCategory.OVERFLOW) {
                        throw e;
                    }
                }
            }
        }
    }

    private static Engine serialEngine() {
        return Engine.builder()
                .workers(0)
                .seed(0)
                .clock(() -> 0)
                .defaultOptions(QueryOptions.defaults().withFusionAfter(Long.MAX_VALUE))
                .build();
    }

    public Query start(Engine engine, QueryOptions options) {
        return engine.start(plan, parameters, options);
    }
}
