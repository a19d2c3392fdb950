package dev.anabranch.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.spill.PageShelf;
import dev.anabranch.spill.RowCodec;
import dev.anabranch.spill.SpillAccount;
import dev.anabranch.spill.SpillDevice;
import dev.anabranch.spill.SpillSpace;
import dev.anabranch.support.NumberSource;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionsTest {
    /** The rest is spilled between steps, where a cancel is noticed. */
    @Test
    void aStepDuringWhichTheBudgetFallsSpillsOnlyWhatItAdds(@TempDir Path directory) {
        MemoryAccount memory = MemoryAccount.budget(64 << 20);
        RowCodec codec = new RowCodec();
        codec.pack(NumberSource.batch(1, 2, 3), null, 0, 3, Long.MAX_VALUE);
        try (SpillSpace space = new SpillSpace(SpillDevice.filesIn(directory), 1, Long.MAX_VALUE);
                SpillAccount disk = space.newAccount(memory);
                PageShelf shelf = new PageShelf(memory, disk)) {
            for (int page = 0; page < 100; page++) {
                shelf.add(codec, MemoryAccount.PAGE_BYTES);
            }
            memory.setLimit(1 << 20, 64 << 20);

            new Partitions(shelf, new Sizes(memory), 1, 4).add(0, RowKind.VALUES, codec);

            assertThat(disk.pagesWritten()).isOne();
        }
        assertThat(memory.usedBytes()).isZero();
    }
}
