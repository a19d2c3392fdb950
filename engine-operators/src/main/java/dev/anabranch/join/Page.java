package dev.anabranch.join;

import dev.anabranch.spill.SpilledPage;
import dev.anabranch.spill.Spiller;
import dev.anabranch.vector.BatchBuffer;
import java.util.List;

/** Some rows on disk. */
record Page(SpilledPage receipt, int rowCount, long textBytes) {
    static Page write(BatchBuffer rows, Spiller spiller) {
        return new Page(spiller.write(rows), rows.rowCount(), rows.textBytes());
    }

    static long rowCount(List<Page> pages) {
        return pages.stream().mapToLong(Page::rowCount).sum();
    }
}
