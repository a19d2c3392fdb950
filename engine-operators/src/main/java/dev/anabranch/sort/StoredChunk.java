package dev.anabranch.sort;

import dev.anabranch.store.Address;
import dev.anabranch.store.RowStore;
import java.util.Arrays;

/** The rows on some consecutive pages of a sort's store. They are in one bucket until they are partitioned. */
final class StoredChunk {
    private final int endPage;
    private final int rowCount;

    /** For each bucket, how many rows come before it and where it starts in the store. */
    private int[] rowsBefore;

    private int[] positions;

    StoredChunk(int firstPage, int endPage, int rowCount) {
        this.endPage = endPage;
        this.rowCount = rowCount;
        rowsBefore = new int[] {0, rowCount};
        positions = new int[] {Address.of(firstPage, 0)};
    }

    int rowCount() {
        return rowCount;
    }

    int rowCount(int firstBucket, int endBucket) {
        return rowsBefore[endBucket] - rowsBefore[firstBucket];
    }

    /** Records where the buckets start among the rows, which lie at these addresses. */
    void divide(int[] starts, int[] addresses) {
        rowsBefore = starts;
        positions = new int[starts.length - 1];
        Arrays.setAll(positions, bucket -> addresses[Math.min(starts[bucket], rowCount - 1)]);
    }

    /** Lists the rows of some buckets from the place {@code at} on, and returns the place after them. */
    int list(RowStore store, int firstBucket, int endBucket, int[] addresses, int at) {
        return store.list(positions[firstBucket], endPage, addresses, at, at + rowCount(firstBucket, endBucket));
    }
}
