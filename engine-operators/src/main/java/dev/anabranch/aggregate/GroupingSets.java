package dev.anabranch.aggregate;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which one aggregate groups its rows.
 *
 * @param keys the columns of all the sets, in order of first mention
 * @param idColumn the name of the output column that tells the sets apart, if there is one
 */
public record GroupingSets(
        List<String> keys,
        List<List<String>> sets,
        @Nullable String idColumn) {
    private static final int MAX_CUBE_KEYS = 12;
    private static final int MAX_SETS = 1 << MAX_CUBE_KEYS;

    public GroupingSets {
        if (sets.isEmpty()) {
            throw QueryException.invalidPlan("there must be at least one grouping set, which may be empty");
        }
        requireAtMost(sets.size(), MAX_SETS, "grouping sets");
        if (idColumn != null) {
            requireAtMost(keys.size(), Long.SIZE - 1, "keys in a grouping id");
        }
    }

    private static void requireAtMost(int size, int most, String unit) {
        if (size > most) {
            throw new QueryException(ErrorCategory.LIMIT_EXCEEDED, "more than the limit of " + most + " " + unit);
        }
    }

    /** Plain grouping. */
    public static GroupingSets by(List<String> keys) {
        return new GroupingSets(keys, List.of(keys), null);
    }

    public static GroupingSets of(List<List<String>> sets) {
        return new GroupingSets(
                sets.stream().flatMap(List::stream).distinct().toList(),
                sets.stream().map(List::copyOf).toList(),
                null);
    }

    /** Every prefix of the keys. */
    public static GroupingSets rollup(List<String> keys) {
        return of(IntStream.rangeClosed(0, keys.size())
                .mapToObj(dropped -> keys.subList(0, keys.size() - dropped))
                .toList());
    }

    /** Every subset of the keys. */
    public static GroupingSets cube(List<String> keys) {
        requireAtMost(keys.size(), MAX_CUBE_KEYS, "keys in a cube");
        return of(IntStream.range(0, 1 << keys.size())
                .mapToObj(dropped -> IntStream.range(0, keys.size())
                        .filter(key -> (dropped >> key & 1) == 0)
                        .mapToObj(keys::get)
                        .toList())
                .toList());
    }

    public GroupingSets withId(String column) {
        return new GroupingSets(keys, sets, column);
    }

    boolean isPlain() {
        return sets.size() == 1 && idColumn == null;
    }

    /** Whether there are several sets, of which one has all the keys. */
    boolean hasFinestAndOthers() {
        return sets.size() > 1 && !keys.isEmpty() && sets.stream().anyMatch(set -> set.containsAll(keys));
    }

    /** A bit for each key, the last key's lowest, which is 1 if the set leaves that key out. */
    long idOf(List<String> set) {
        long id = 0;
        for (String key : keys) {
            id = 2 * id + (set.contains(key) ? 0 : 1);
        }
        return id;
    }
}
