package dev.anabranch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.exchange.Exchange;
import dev.anabranch.vector.Batch;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.agrona.BitUtil;
import org.jctools.queues.MessagePassingQueue;
import org.jctools.queues.varhandle.MpmcVarHandleArrayQueue;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.slf4j.Logger;

/** A host needs no JVM flag and sees no warning. The build's own tools print some, so this starts another JVM. */
class SilentHostTest {
    private static final String HOST = """
            package host;

            import static dev.anabranch.expression.Expressions.col;
            import static dev.anabranch.function.Aggregates.*;

            import dev.anabranch.*;
            import dev.anabranch.table.MemoryTable;
            import dev.anabranch.type.*;

            public class Host {
                public static void main(String[] arguments) {
                    var table = MemoryTable.builder("t", Schema.of(Column.notNull("n", Type.BIGINT))).splitRows(10_000);
                    for (long n = 0; n < 400_000; n++) {
                        table.addRow(n);
                    }
                    Plan plan = Plan.scan(table.build())
                            .filter(col("n").ge(1))
                            .groupBy("n").aggregate(sum(col("n").times(2)).as("twice"))
                            .orderBy(SortKey.desc("twice")).limit(1);
                    var options = QueryOptions.defaults().withForcedLanes(2).withMemoryLimit(512 << 10).withFusionAfter(0);
                    try (Engine engine = Engine.builder().workers(2).build(); Query query = engine.start(plan, options)) {
                        System.out.println(query.toList() + " spilled=" + (query.profile().spilledPages() > 0)
                                + " module=" + Engine.class.getModule().getName());
                    }
                }
            }
            """;

    /** One class of each thing that a host gets with the engine. */
    private static final List<Class<?>> DEPENDENCIES = List.of(
            Engine.class,
            Exchange.class,
            Batch.class,
            BitUtil.class,
            ClassWriter.class,
            Logger.class,
            Nullable.class,
            MpmcVarHandleArrayQueue.class,
            MessagePassingQueue.class);

    @TempDir
    private Path directory;

    @Test
    void onTheClassPath() throws Exception {
        assertThat(runHost("--class-path", "host.Host")).containsExactly("[[399999, 799998]] spilled=true module=null");
    }

    @Test
    void onTheModulePath() throws Exception {
        Files.writeString(directory.resolve("module-info.java"), "module host { requires dev.anabranch; }");
        assertThat(runHost("--module-path", "--module=host/host.Host"))
                .containsExactly("[[399999, 799998]] spilled=true module=dev.anabranch");
    }

    /** Compiles and runs the host, and gives all that it printed but SLF4J's notice of a missing provider. */
    private List<String> runHost(String pathOption, String main) throws Exception {
        Files.writeString(directory.resolve("Host.java"), HOST);
        String classes = directory.resolve("classes").toString();
        String engine = enginePath();
        List<String> arguments = new ArrayList<>(List.of(pathOption, engine, "-d", classes));
        try (Stream<Path> sources = Files.list(directory)) {
            sources.forEach(source -> arguments.add(source.toString()));
        }
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, arguments.toArray(String[]::new)))
                .isZero();

        Path output = directory.resolve("output");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder command = new ProcessBuilder(java, pathOption, classes + File.pathSeparator + engine, main)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        command.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process host = command.start();
        try {
            int status = host.waitFor();
            assertThat(status).as(Files.readString(output)).isZero();
        } finally {
            host.destroyForcibly();
        }
        return Files.readAllLines(output).stream()
                .filter(line -> !line.startsWith("SLF4J(W): "))
                .toList();
    }

    private static String enginePath() throws URISyntaxException {
        Set<String> places = new LinkedHashSet<>();
        for (Class<?> type : DEPENDENCIES) {
            places.add(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        return String.join(File.pathSeparator, places);
    }
}
