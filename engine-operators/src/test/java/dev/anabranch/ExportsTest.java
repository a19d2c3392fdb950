package dev.anabranch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the three modules of the library export. */
class ExportsTest {
    private static final Pattern EXPORT = Pattern.compile("exports ([\\w.]+);");

    /** The source directory of each package that is exported to all. */
    private static Map<String, Path> exported() throws IOException {
        Map<String, Path> packages = new TreeMap<>();
        for (String module : List.of("core", "exchange", "operators")) {
            Path sources = Path.of("..", "engine-" + module, "src", "main", "java");
            EXPORT.matcher(Files.readString(sources.resolve("module-info.java")))
                    .results()
                    .forEach(export -> packages.put(
                            export.group(1), sources.resolve(export.group(1).replace('.', '/'))));
        }
        return packages;
    }

    @Test
    void onlyWhatHostsNeedIsExported() throws IOException {
        assertThat(exported().keySet().stream().map(name -> name.substring(name.lastIndexOf('.') + 1)))
                .containsExactlyInAnyOrder(
                        "anabranch",
                        "error",
                        "exchange",
                        "expression",
                        "function",
                        "key",
                        "memory",
                        "monitor",
                        "operator",
                        "profile",
                        "source",
                        "spill",
                        "store",
                        "table",
                        "testing",
                        "type",
                        "vector");
    }

    @Test
    void everyExportedPackageAndTypeHasJavadoc() throws Exception {
        List<String> undocumented = new ArrayList<>();
        for (Map.Entry<String, Path> each : exported().entrySet()) {
            assertThat(each.getValue().resolve("package-info.java")).content().startsWith("/**");
            try (Stream<Path> files = Files.list(each.getValue())) {
                for (Path file : files.filter(
                                path -> path.getFileName().toString().matches("\\w+\\.java"))
                        .toList()) {
                    String name =
                            each.getKey() + "." + file.getFileName().toString().replace(".java", "");
                    findUndocumented(
                            Class.forName(name, false, getClass().getClassLoader()),
                            Files.readString(file),
                            undocumented);
                }
            }
        }
        assertThat(undocumented).isEmpty();
    }

    private static void findUndocumented(Class<?> type, String source, List<String> found) {
        if (!Modifier.isPublic(type.getModifiers())) {
            return;
        }
        String declaration = "\\*/\\s+(@\\w+(\\(.*\\))?( //.*)?\\s+)*([a-z-]+ )*(class|interface|record|enum) ";
        if (!Pattern.compile(declaration + type.getSimpleName() + "\\b")
                .matcher(source)
                .find()) {
            found.add(type.getName());
        }
        for (Class<?> member : type.getDeclaredClasses()) {
            findUndocumented(member, source, found);
        }
    }
}
