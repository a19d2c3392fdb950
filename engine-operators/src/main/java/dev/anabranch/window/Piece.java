package dev.anabranch.window;

/** A batch's worth of consecutive positions, with each one's row, partition and peers. Ends are exclusive. */
final class Piece {
    final OrderedRows rows;
    final int[] addresses;
    final int[] partitionStarts;
    final int[] partitionEnds;
    final int[] peerStarts;
    final int[] peerEnds;
    int first;
    int count;

    Piece(OrderedRows rows, int capacity) {
        this.rows = rows;
        addresses = new int[capacity];
        partitionStarts = new int[capacity];
        partitionEnds = new int[capacity];
        peerStarts = new int[capacity];
        peerEnds = new int[capacity];
    }

    int capacity() {
        return addresses.length;
    }

    void moveTo(int newFirst, int newCount) {
        first = newFirst;
        count = newCount;
        for (int i = 0; i < newCount; i++) {
            addresses[i] = rows.address(newFirst + i);
        }
        rows.partitions().listRuns(first, count, partitionStarts, partitionEnds);
        rows.peers().listRuns(first, count, peerStarts, peerEnds);
    }
}
