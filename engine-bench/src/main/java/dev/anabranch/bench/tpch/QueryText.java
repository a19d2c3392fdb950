package dev.anabranch.bench.tpch;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The SQL and the answers that come with the TPC-H generator. */
public final class QueryText {
    private QueryText() {}

    /** A query's SQL on one line, with some pieces of text replaced. */
    static String sql(String query, Map<String, String> edits) {
        String text = resource(query + ".sql").replaceAll("--.*", "").replaceAll("\\s+", " ");
        for (String old : edits.keySet()) {
            if (!text.contains(old)) {
                throw new IllegalStateException(query + " does not contain " + old);
            }
        }
        String anyOld = edits.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|"));
        return Pattern.compile(anyOld)
                .matcher(text)
                .replaceAll(old -> Matcher.quoteReplacement(edits.get(old.group())));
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
