package dev.anabranch.exchanges;

import static dev.anabranch.exchanges.KeyedRows.BY_KEY;
import static dev.anabranch.exchanges.KeyedRows.TIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.exchange.Exchange;
import java.io.BufferedReader;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledHostTest {
    private static final String SPILLING = "spilling";

    @TempDir
    private Path directory;

    @Test
    void aHostThatIsKilledWhileItSpillsLeavesNoFile() throws Exception {
        String classPath =
                System.getProperty("java.class.path") + File.pathSeparator + System.getProperty("jdk.module.path", "");
        Process host = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--class-path",
                        classPath,
                        Host.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();
        try (BufferedReader output = host.inputReader(StandardCharsets.UTF_8)) {
            List<String> lines = new ArrayList<>();
            assertThat(output.lines().peek(lines::add).anyMatch(SPILLING::equals))
                    .as(lines::toString)
                    .isTrue();
            assertThat(host.isAlive()).isTrue();
        } finally {
            host.destroyForcibly().waitFor();
        }
        assertThat(directory).isEmptyDirectory();
    }

    /** Overflows an exchange without end, since the merge waits for a lane that never gets a row. */
    static final class Host {
        private Host() {}

        public static void main(String[] arguments) {
            Engine engine = Engine.builder()
                    .workers(1)
                    .spillDirectory(Path.of(arguments[0]))
                    .diskQuota(1 << 30)
                    .build();
            AtomicBoolean told = new AtomicBoolean();
            Plan plan = KeyedRows.sorted(1, Long.MAX_VALUE, row -> {
                        if (engine.diskInUse() > 0 && !told.getAndSet(true)) {
                            System.out.println(SPILLING);
                        }
                        return 7;
                    })
                    .exchange(Exchange.hash(2, "k").merging(BY_KEY))
                    .exchange(Exchange.gather().merging(BY_KEY));
            engine.start(plan, TIGHT).toList();
        }
    }
}
