package dev.anabranch.bench.harness;

import dev.anabranch.Engine;
import dev.anabranch.QueryOptions;
import dev.anabranch.error.Limits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A command and its options. */
public final class Options {
    private static final List<String> NAMES =
            List.of("--only", "--scale", "--seed", "--workers", "--lanes", "--runs", "--seconds", "--html");

    /** A mistake on the command line. */
    public static final class UsageException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public UsageException(String message) {
            super(message);
        }
    }

    private final String command;
    private final Map<String, String> values;

    private Options(String command, Map<String, String> values) {
        this.command = command;
        this.values = values;
    }

    public static Options parse(List<String> words) {
        List<String> command =
                words.stream().takeWhile(word -> !word.startsWith("-")).toList();
        Map<String, String> values = new HashMap<>();
        for (int i = command.size(); i < words.size(); i += 2) {
            if (!NAMES.contains(words.get(i))) {
                throw new UsageException("there is no option " + words.get(i));
            } else if (i + 1 == words.size()) {
                throw new UsageException(words.get(i) + " needs a value");
            }
            values.put(words.get(i), words.get(i + 1));
        }
        return new Options(String.join(" ", command), values);
    }

    public String command() {
        return command;
    }

    /** The same options as words, for one workload. */
    public List<String> wordsWithOnly(String name) {
        Map<String, String> changed = new HashMap<>(values);
        changed.put("--only", name);
        return changed.entrySet().stream()
                .flatMap(option -> Stream.of(option.getKey(), option.getValue()))
                .toList();
    }

    public double scale(double otherwise) {
        return value("--scale", "a number above 0", Double::valueOf, scale -> scale > 0 && Double.isFinite(scale))
                .orElse(otherwise);
    }

    /** 0 unless given. */
    public long seed() {
        return value("--seed", "a whole number", Long::valueOf, seed -> true).orElse(0L);
    }

    public int workers() {
        return count("--workers", Limits.LANES.most())
                .orElse(Runtime.getRuntime().availableProcessors());
    }

    public int runs(int otherwise) {
        return count("--runs", Integer.MAX_VALUE).orElse(otherwise);
    }

    public int seconds(int otherwise) {
        return count("--seconds", Integer.MAX_VALUE).orElse(otherwise);
    }

    /** Where the demo's page is to go. */
    public Optional<Path> htmlFile() {
        return value(
                "--html",
                "a file in a folder that exists",
                name -> Path.of(name).toAbsolutePath(),
                file -> !Files.isDirectory(file) && Files.isDirectory(Objects.requireNonNull(file.getParent())));
    }

    /** An engine with default settings but for the workers and lanes that were asked for. */
    public Engine newEngine() {
        QueryOptions options = count("--lanes", Limits.LANES.most())
                .map(QueryOptions.defaults()::withForcedLanes)
                .orElse(QueryOptions.defaults());
        return Engine.builder().workers(workers()).defaultOptions(options).build();
    }

    /** Those of the named things that {@code --only} lists, or all. */
    public <T> List<T> select(Map<String, Supplier<T>> named) {
        return select(named, List.copyOf(named.keySet()));
    }

    /** Those of the named things that {@code --only} lists, or else these. */
    public <T> List<T> select(Map<String, Supplier<T>> named, List<String> otherwise) {
        String only = values.get("--only");
        List<String> names = only == null ? otherwise : List.of(only.split(",", -1));
        for (String name : names) {
            if (!named.containsKey(name)) {
                throw new UsageException("there is no workload \"" + name + "\"; there are " + named.keySet());
            }
        }
        return named.entrySet().stream()
                .filter(each -> names.contains(each.getKey()))
                .map(each -> each.getValue().get())
                .toList();
    }

    private Optional<Integer> count(String name, int most) {
        return value(name, "a whole number from 1 to " + most, Integer::valueOf, count -> count > 0 && count <= most);
    }

    private <T> Optional<T> value(String name, String expected, Function<String, T> parse, Predicate<T> isValid) {
        String text = values.get(name);
        if (text == null) {
            return Optional.empty();
        }
        UsageException refusal = new UsageException(name + " takes " + expected + ", not \"" + text + "\"");
        try {
            return Optional.of(Optional.of(parse.apply(text)).filter(isValid).orElseThrow(() -> refusal));
        } catch (NumberFormatException e) {
            throw refusal;
        }
    }
}
