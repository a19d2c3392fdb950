package dev.anabranch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compiles and runs the Java in the pages that teach. A block that declares a public class is a program. A page's other blocks
 * are statements, and each sees what those before it declared. A {@code text} block right after one has the lines that it prints.
 */
class ManualTest {
    private static final Pattern BLOCK = Pattern.compile("(?s)```java\n(.*?)```\n(?:\n```text\n(.*?)```)?");
    private static final Pattern PROGRAM = Pattern.compile("(?m)^public class (\\w+)");
    private static final String END_OF_BLOCK = "end of block";

    /** What a page may use without showing it: imports, and the tables of the README's plan. */
    @SuppressWarnings("InlineFormatString") // Too long to read inline.
    private static final String PAGE = """
            import static dev.anabranch.JoinKeys.*;
            import static dev.anabranch.expression.Expressions.*;
            import static dev.anabranch.function.Aggregates.*;
            import static dev.anabranch.type.SortKey.*;
            import dev.anabranch.*;
            import dev.anabranch.function.*;
            import dev.anabranch.operator.*;
            import dev.anabranch.source.*;
            import dev.anabranch.table.*;
            import dev.anabranch.testing.*;
            import dev.anabranch.type.*;
            import dev.anabranch.vector.*;
            import dev.anabranch.vector.Vector;
            import java.sql.*;
            import java.time.*;
            import java.util.*;
            import java.util.function.*;

            public class Page {
                record Order(long customer_id, LocalDate placed, long total) {}
                record Customer(long id, String region) {}
                static TableSource orders = Tables.of(List.of(new Order(1, LocalDate.of(2026, 3, 1), 40)));
                static TableSource customers = Tables.of(List.of(new Customer(1, "north")));

                public static void main(String[] args) throws Exception {
            %s
                }
            }
            """;

    @TempDir
    private Path directory;

    private static List<MatchResult> blocksOf(String page) throws IOException {
        return BLOCK.matcher(Files.readString(Path.of("..", page))).results().toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/embedding.md", "docs/custom-operators.md"})
    void everyBlockRunsAndPrintsWhatThePageSays(String page) throws Exception {
        List<MatchResult> statements = new ArrayList<>();
        assertThat(blocksOf(page)).isNotEmpty();
        for (MatchResult block : blocksOf(page)) {
            Matcher program = PROGRAM.matcher(block.group(1));
            if (program.find()) {
                assertPrints(block, run(program.group(1), block.group(1)));
            } else {
                statements.add(block);
            }
        }
        String body = statements.stream()
                .map(block -> block.group(1) + "System.out.println(\"" + END_OF_BLOCK + "\");\n")
                .collect(Collectors.joining());
        String[] printed = run("Page", PAGE.formatted(body)).split(END_OF_BLOCK + "\\R", -1);
        for (int i = 0; i < statements.size(); i++) {
            assertPrints(statements.get(i), printed[i]);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "docs/embedding.md, class FirstQuery, 15",
        "docs/custom-operators.md, implements MappingDefinition, 15",
        "docs/embedding.md, record ProductPages, 30"
    })
    void theFirstStepsAreShort(String page, String marker, int mostLines) throws IOException {
        assertThat(blocksOf(page).stream().map(block -> block.group(1)).filter(code -> code.contains(marker)))
                .singleElement()
                .satisfies(code -> assertThat(code.lines()).hasSizeLessThanOrEqualTo(mostLines));
    }

    /** In any order, since most plans promise none. */
    private static void assertPrints(MatchResult block, String printed) {
        if (block.group(2) != null) {
            assertThat(printed.lines())
                    .containsExactlyInAnyOrderElementsOf(block.group(2).lines().toList());
        }
    }

    /** Compiles a class, runs its {@code main}, and gives what that printed. */
    private String run(String name, String source) throws Exception {
        Path file = Files.writeString(directory.resolve(name + ".java"), source);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        String[] options = {
            "-proc:none", "-encoding", "UTF-8", "-cp", System.getProperty("java.class.path"), file.toString()
        };
        int status = ToolProvider.getSystemJavaCompiler().run(null, output, output, options);
        assertThat(status).as(output.toString(StandardCharsets.UTF_8)).isZero();

        output.reset();
        PrintStream console = System.out;
        System.setOut(new PrintStream(output, true, StandardCharsets.UTF_8));
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
            loader.loadClass(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        } finally {
            System.setOut(console);
        }
        return output.toString(StandardCharsets.UTF_8);
    }
}
