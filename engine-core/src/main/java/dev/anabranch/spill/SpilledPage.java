package dev.anabranch.spill;

/** The receipt for some rows on disk. */
public final class SpilledPage {
    final SpillFile file;
    final long position;
    final int length;
    final int checksum;

    SpilledPage(SpillFile file, long position, int length, int checksum) {
        this.file = file;
        this.position = position;
        this.length = length;
        this.checksum = checksum;
    }
}
