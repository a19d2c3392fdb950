package dev.anabranch.spill;

/** The receipt for some rows on disk, which can be read back once. */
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
