package dev.anabranch.bench.tpch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.expression.Expression;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.SortKey;
import io.trino.tpch.Distribution;
import io.trino.tpch.Distributions;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One TPC-H query being written: the tables that it scans, and its constants, which also go into its SQL. */
final class Draft {
    static final Distributions WORDS = Distributions.getDefaultDistributions();
    static final Expression DISCOUNTED_PRICE = col("l_extendedprice").times(lit(1).minus(col("l_discount")));

    private final String name;
    private final TpchData data;
    private final @Nullable SplittableRandom random;
    private final Set<TableSource> scanned = new LinkedHashSet<>();
    private final Map<String, String> edits = new LinkedHashMap<>();

    Draft(String name, TpchData data, long seed) {
        this.name = name;
        this.data = data;
        random = seed == 0 ? null : new SplittableRandom(seed + name.hashCode());
    }

    double scale() {
        return data.scale();
    }

    Plan scan(String table) {
        scanned.add(data.table(table));
        return Plan.scan(data.table(table));
    }

    Plan nation(String nation) {
        return scan("nation").filter(col("n_name").eq(nation));
    }

    Plan nationsOf(String region) {
        return scan("nation").join(scan("region").filter(col("r_name").eq(region)), on("n_regionkey", "r_regionkey"));
    }

    static Expression during(String column, LocalDate start, int months) {
        return col(column).ge(start).and(col(column).lt(start.plusMonths(months)));
    }

    /** Has the SQL say one thing in place of another. */
    void edit(String text, Object replacement) {
        edits.put(text, replacement.toString());
    }

    int number(int validation, int least, int most) {
        return random == null ? validation : random.nextInt(least, most + 1);
    }

    /** Distinct choices, as many as the validation has. */
    <T> List<T> some(List<T> validation, List<T> choices) {
        return random == null
                ? validation
                : random.ints(0, choices.size())
                        .distinct()
                        .limit(validation.size())
                        .mapToObj(choices::get)
                        .toList();
    }

    /** Distinct words that stand in the SQL where the validation's do. */
    List<String> words(List<String> validation, List<String> choices) {
        List<String> chosen = some(validation, choices);
        for (int i = 0; i < chosen.size(); i++) {
            edit(validation.get(i), chosen.get(i));
        }
        return chosen;
    }

    String word(String validation, List<String> choices) {
        return words(List.of(validation), choices).get(0);
    }

    String word(String validation, Distribution choices) {
        return word(validation, choices.getValues());
    }

    String brand(String validation) {
        return word(
                validation,
                IntStream.range(0, 25)
                        .mapToObj(i -> "Brand#" + (i / 5 + 1) + (i % 5 + 1))
                        .toList());
    }

    /** One of {@code count} dates that are {@code months} apart. */
    LocalDate date(String validation, String first, int count, int months) {
        return LocalDate.parse(word(
                validation,
                IntStream.range(0, count)
                        .mapToObj(i -> LocalDate.parse(first)
                                .plusMonths((long) i * months)
                                .toString())
                        .toList()));
    }

    LocalDate year(String validation) {
        return date(validation, "1993-01-01", 5, 12);
    }

    Workload unordered(Plan plan) {
        return workload(plan, List.of(), false);
    }

    Workload ordered(Plan plan, SortKey... keys) {
        return workload(plan.orderBy(keys), List.of(keys), false);
    }

    Workload first(int count, Plan plan, SortKey... keys) {
        return workload(plan.orderBy(keys).limit(count), List.of(keys), true);
    }

    private Workload workload(Plan plan, List<SortKey> order, boolean hasLimit) {
        return new Workload(
                name, plan, QueryText.sql(name, edits), List.copyOf(scanned), SortKey.columnsOf(order), hasLimit);
    }
}
