package dev.anabranch.bench.random;

import dev.anabranch.spill.SpillDevice;
import java.io.IOException;

/** A spill device that fails or flips a bit when its hazards say so. */
final class WatchedDevice implements SpillDevice {
    private final SpillDevice device;
    private final Hazards hazards;

    WatchedDevice(SpillDevice.Factory devices, Hazards hazards) throws IOException {
        this.hazards = hazards;
        failIf(hazards.diskFails());
        device = devices.open();
        hazards.opened();
    }

    private static void failIf(boolean fails) throws IOException {
        if (fails) {
            throw new IOException("an injected fault");
        }
    }

    @Override
    public void write(long position, byte[] bytes, int length) throws IOException {
        failIf(hazards.diskFails());
        device.write(position, bytes, length);
    }

    @Override
    public void read(long position, byte[] bytes, int length) throws IOException {
        device.read(position, bytes, length);
        if (hazards.diskFails()) {
            failIf(position % 2 == 0);
            bytes[(int) (position % length)] ^= 1;
        }
    }

    @Override
    public void clear() throws IOException {
        device.clear();
    }

    @Override
    public void close() throws IOException {
        hazards.closed();
        device.close();
    }
}
