package dev.anabranch.spill;

import static dev.anabranch.error.ErrorCategory.CANCELLED;
import static dev.anabranch.error.ErrorCategory.SPILL_FAILED;
import static dev.anabranch.testing.RandomForms.comparable;
import static dev.anabranch.testing.RandomForms.rowsOf;
import static dev.anabranch.testing.RandomValues.SCHEMA;
import static dev.anabranch.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.RowWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillTest {
    private static final Schema TEXT = Schema.of(Column.notNull("text", Type.VARCHAR));
    private static final int QUOTA = 100_000;

    /** A real file that can be told to misbehave. */
    private final class FaultyDevice implements SpillDevice {
        private final SpillDevice file;

        FaultyDevice() throws IOException {
            file = SpillDevice.filesIn(directory).open();
            openDevices++;
        }

        @Override
        public void write(long position, byte[] bytes, int length) throws IOException {
            if (diskIsFull) {
                throw new IOException("No space left on device");
            }
            file.write(position, bytes, length);
        }

        @Override
        public void read(long position, byte[] bytes, int length) throws IOException {
            file.read(position, bytes, length);
            if (corruptByte >= 0) {
                bytes[corruptByte] ^= 1;
            }
        }

        @Override
        public void clear() throws IOException {
            file.clear();
        }

        @Override
        public void close() throws IOException {
            file.close();
            openDevices--;
        }
    }

    @TempDir
    Path directory;

    private final SpillSpace space = new SpillSpace(FaultyDevice::new, 2, QUOTA);
    private final SpillAccount account = space.newAccount(MemoryAccount.budget(1 << 20));
    private final Spiller spiller = account.newSpiller();
    private int openDevices;
    private boolean diskIsFull;
    private int corruptByte = -1;

    @AfterEach
    void nothingLeaked() {
        account.close();
        assertThat(space.usedBytes()).isZero();
        space.close();
        assertThat(openDevices).isZero();
        assertThat(directory).isEmptyDirectory();
    }

    private static BatchBuffer text(int length) {
        BatchBuffer rows = new BatchBuffer(TEXT);
        new RowWriter(TEXT, TEXT, rows).set(0, "x".repeat(length)).endRow();
        return rows;
    }

    private void assertReads(SpilledPage page, int length) {
        BatchBuffer rows = new BatchBuffer(TEXT);
        spiller.read(page, rows);
        assertThat(rowsOf(rows.batch())).containsExactly(List.of("x".repeat(length)));
    }

    @Test
    void pagesOfEveryTypeComeBackInAnyOrderAndTheirSpaceIsReused() {
        Random random = new Random(1);
        BatchBuffer buffer = new BatchBuffer(SCHEMA);
        List<Map.Entry<SpilledPage, List<List<Object>>>> live = new ArrayList<>();
        while (account.bytesWritten() < 5 * QUOTA) {
            List<List<Object>> rows = new RandomValues(random).rows(SCHEMA, random.nextInt(30));
            buffer.clear();
            buffer.append(new RandomForms(random).batch(SCHEMA, rows), null, 0, rows.size());
            live.add(Map.entry(spiller.write(buffer), rows));
            if (live.size() > 8) {
                Map.Entry<SpilledPage, List<List<Object>>> page = live.remove(random.nextInt(live.size()));
                spiller.read(page.getKey(), buffer);
                assertThat(comparable(rowsOf(buffer.batch()))).isEqualTo(comparable(page.getValue()));
            }
        }
        assertThat(space.usedBytes()).isLessThan(QUOTA / 2);
    }

    @Test
    void aChangeToAnyByteIsCaught() {
        SpilledPage page = spiller.write(text(20));
        for (corruptByte = 0; corruptByte < account.bytesWritten(); corruptByte++) {
            assertRefused(SPILL_FAILED, "corrupt", () -> spiller.read(page, new BatchBuffer(TEXT)));
        }
    }

    @Test
    void theQuotaRefusesAPageAndLeavesTheOthersWhole() {
        SpilledPage page = spiller.write(text(60_000));
        assertRefused(
                SPILL_FAILED,
                "disk quota of 100000 bytes",
                () -> account.newSpiller().write(text(60_000)));
        assertReads(page, 60_000);
    }

    @Test
    void filesThatHaveEmptiedGiveUpTheirShareOfTheQuota() {
        List.of(spiller.write(text(45_000)), account.newSpiller().write(text(45_000)))
                .forEach(account::discard);
        assertReads(spiller.write(text(90_000)), 90_000);
    }

    @Test
    void aFullDiskIsOneClearErrorAndTheNextWriteWorks() {
        diskIsFull = true;
        assertRefused(SPILL_FAILED, "No space left on device", () -> spiller.write(text(10)));
        diskIsFull = false;
        assertReads(spiller.write(text(10)), 10);
    }

    @Test
    void aMissingDirectoryIsNamed() {
        try (SpillSpace nowhere = new SpillSpace(SpillDevice.filesIn(directory.resolve("missing")), 1, QUOTA)) {
            assertRefused(
                    SPILL_FAILED,
                    "missing",
                    () -> nowhere.newAccount(MemoryAccount.budget(1 << 20))
                            .newSpiller()
                            .write(text(1)));
        }
    }

    @Test
    void anInterruptDoesNotCloseTheFiles() {
        Thread.currentThread().interrupt();
        try {
            assertReads(spiller.write(text(10)), 10);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertReads(spiller.write(text(20)), 20);
    }

    @Test
    void aWriteAfterItsAccountClosedKeepsNoSpace() {
        account.close();
        assertRefused(CANCELLED, "has ended", () -> spiller.write(text(10)));
        assertThat(space.usedBytes()).isZero();
    }

    @Test
    void aClosedSpaceOpensNoFileAgain() {
        SpilledPage page = spiller.write(text(10));
        space.close();
        assertRefused(CANCELLED, "closed", () -> spiller.write(text(10)));
        assertRefused(CANCELLED, "closed", () -> assertReads(page, 10));
        assertThat(openDevices).isZero();
    }

    @Test
    void anOpenFileHasNoNameAndOnlyItsOwnerMayReadIt() throws IOException {
        Path handles = Path.of("/proc/self/fd");
        assumeTrue(Files.isDirectory(handles), "needs a system that lists a process's open files");
        spiller.write(text(10));
        assertThat(directory).isEmptyDirectory();
        List<String> permissions = new ArrayList<>();
        try (Stream<Path> open = Files.list(handles)) {
            for (Path handle : open.toList()) {
                if (Files.isSymbolicLink(handle)
                        && Files.readSymbolicLink(handle).startsWith(directory.toRealPath())) {
                    permissions.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(handle)));
                }
            }
        }
        assertThat(permissions).containsExactly("rw-------");
    }
}
