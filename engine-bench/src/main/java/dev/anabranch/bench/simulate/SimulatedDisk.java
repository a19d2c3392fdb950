package dev.anabranch.bench.simulate;

import dev.anabranch.spill.SpillDevice;
import java.util.Arrays;

/** A spill device in memory. */
final class SimulatedDisk implements SpillDevice {
    private byte[] contents = new byte[0];

    @Override
    public void write(long position, byte[] bytes, int length) {
        int end = Math.toIntExact(position + length);
        if (end > contents.length) {
            contents = Arrays.copyOf(contents, 2 * end);
        }
        System.arraycopy(bytes, 0, contents, end - length, length);
    }

    @Override
    public void read(long position, byte[] bytes, int length) {
        System.arraycopy(contents, Math.toIntExact(position), bytes, 0, length);
    }

    @Override
    public void clear() {
        contents = new byte[0];
    }

    @Override
    public void close() {}
}
