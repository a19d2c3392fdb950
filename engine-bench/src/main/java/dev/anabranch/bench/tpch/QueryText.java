package dev.anabranch.bench.tpch;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The SQL and the answers that come with the TPC-H generator. */
public final class QueryText {
    private QueryText() {}

    /** A query's SQL, with each of some pieces of text replaced: old and new in turn. */
    static String sql(String query, String... replacements) {
        String text = resource(query + ".sql");
        Map<String, String> newText = new LinkedHashMap<>();
        for (int i = 0; i < replacements.length; i += 2) {
            if (!text.contains(replacements[i])) {
                throw new IllegalStateException(query + " does not contain " + replacements[i]);
            }
            newText.put(replacements[i], replacements[i + 1]);
        }
        String anyOld = newText.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|"));
        return Pattern.compile(anyOld)
                .matcher(text)
                .replaceAll(old -> Matcher.quoteReplacement(newText.get(old.group())));
    }

    /** The rows that a query gives at scale 0.01 with the specification's validation constants, as text. */
    public static List<List<String>> bundledAnswer(String query) {
        return resource(query + ".result")
                .lines()
                .filter(line -> !line.startsWith("--"))
                .map(line -> List.of(line.split("\\|", 0)))
                .toList();
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(TpchTable.class.getResourceAsStream("queries/" + name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
