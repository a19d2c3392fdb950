package dev.anabranch.bench.simulate;

import dev.anabranch.spill.SpillDevice;
import java.io.IOException;
import java.util.Arrays;

/** A spill device in memory, which fails or flips a bit when its surroundings say so. */
final class SimulatedDisk implements SpillDevice {
    private final Surroundings surroundings;
    private byte[] contents = new byte[0];

    SimulatedDisk(Surroundings surroundings) throws IOException {
        this.surroundings = surroundings;
        failIf(surroundings.diskFails());
        surroundings.opened();
    }

    @Override
    public void write(long position, byte[] bytes, int length) throws IOException {
        failIf(surroundings.diskFails());
        int end = Math.toIntExact(position + length);
        if (end > contents.length) {
            contents = Arrays.copyOf(contents, 2 * end);
        }
        System.arraycopy(bytes, 0, contents, end - length, length);
    }

    @Override
    public void read(long position, byte[] bytes, int length) throws IOException {
        System.arraycopy(contents, Math.toIntExact(position), bytes, 0, length);
        if (surroundings.diskFails()) {
            failIf(position % 2 == 0);
            bytes[(int) (position % length)] ^= 1;
        }
    }

    private static void failIf(boolean fails) throws IOException {
        if (fails) {
            throw new IOException("a simulated fault");
        }
    }

    @Override
    public void clear() {
        contents = new byte[0];
    }

    @Override
    public void close() {
        surroundings.closed();
    }
}
