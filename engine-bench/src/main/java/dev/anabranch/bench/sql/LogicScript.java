package dev.anabranch.bench.sql;

import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file of SQLite's logic tests: statements that make its tables, and queries with their answers. */
record LogicScript(List<String> statements, List<LogicScript.Check> checks) {
    /**
     * A query and its answer.
     *
     * @param sorting {@code nosort}, {@code rowsort} or {@code valuesort}
     * @param expected a value on each line, or one line with their count and hash
     */
    record Check(String sql, String sorting, List<String> expected) {
        /** Rows in the form of {@link #expected}. */
        List<String> render(List<List<@Nullable Object>> rows) {
            Stream<List<String>> texts =
                    rows.stream().map(row -> row.stream().map(Check::render).toList());
            if (sorting.equals("rowsort")) {
                texts = texts.sorted(Comparators.lexicographical(Comparator.<String>naturalOrder()));
            }
            Stream<String> all = texts.flatMap(List::stream);
            List<String> values = (sorting.equals("valuesort") ? all.sorted() : all).toList();
            if (expected.size() == 1 && expected.get(0).contains(" values hashing to ")) {
                return List.of(values.size() + " values hashing to " + md5(values));
            }
            return values;
        }

        /** These files have only integers and text; a fraction is cut. */
        private static String render(@Nullable Object value) {
            if (value instanceof Number number) {
                return Long.toString(number.longValue());
            }
            return value == null ? "NULL" : value.toString().isEmpty() ? "(empty)" : value.toString();
        }

        @SuppressWarnings("deprecation") // The files' format prescribes MD5.
        private static String md5(List<String> values) {
            String lines = values.stream().map(value -> value + "\n").collect(Collectors.joining());
            return Hashing.md5().hashString(lines, StandardCharsets.UTF_8).toString();
        }
    }

    /** Records are separated by empty lines. No change of a table may follow a query, since the tables are built once. */
    static LogicScript parse(String text) {
        List<String> statements = new ArrayList<>();
        List<Check> checks = new ArrayList<>();
        for (String record : text.split("\\R{2,}", 0)) {
            List<String> lines =
                    record.lines().filter(line -> !line.startsWith("#")).toList();
            List<String> head =
                    lines.isEmpty() ? List.of("") : List.of(lines.get(0).split(" ", 0));
            if (head.equals(List.of("statement", "ok")) && checks.isEmpty()) {
                statements.add(String.join("\n", lines.subList(1, lines.size())));
            } else if (head.get(0).equals("query")) {
                int rule = lines.contains("----") ? lines.indexOf("----") : lines.size();
                checks.add(new Check(
                        String.join("\n", lines.subList(1, rule)),
                        head.get(2),
                        lines.subList(Math.min(rule + 1, lines.size()), lines.size())));
            } else if (!lines.isEmpty() && !changesNoAnswer(record.strip())) {
                throw new IllegalArgumentException("cannot read the record " + record);
            }
        }
        return new LogicScript(statements, checks);
    }

    private static boolean changesNoAnswer(String record) {
        return record.startsWith("hash-threshold") || record.startsWith("statement ok\nCREATE INDEX");
    }
}
