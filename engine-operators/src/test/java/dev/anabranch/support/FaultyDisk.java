package dev.anabranch.support;

import dev.anabranch.spill.SpillDevice;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/** Files that work for some pages and then show a fault. */
public final class FaultyDisk implements SpillDevice.Factory {
    /** What goes wrong. */
    public enum Fault {
        CANNOT_OPEN,
        FULL,
        UNREADABLE,
        CORRUPT
    }

    private static final int GOOD_PAGES = 20;

    public final AtomicInteger openDevices = new AtomicInteger();
    public volatile Fault fault;
    private final SpillDevice.Factory files;
    private final AtomicInteger pages = new AtomicInteger();

    public FaultyDisk(SpillDevice.Factory files, Fault fault) {
        this.files = files;
        this.fault = fault;
    }

    private boolean strikes(Fault kind) {
        return fault == kind && (kind == Fault.CANNOT_OPEN || pages.incrementAndGet() > GOOD_PAGES);
    }

    private void refuseOn(Fault kind) throws IOException {
        if (strikes(kind)) {
            throw new IOException("the disk says no");
        }
    }

    @Override
    public SpillDevice open() throws IOException {
        refuseOn(Fault.CANNOT_OPEN);
        SpillDevice file = files.open();
        openDevices.incrementAndGet();
        return new SpillDevice() {
            @Override
            public void write(long position, byte[] bytes, int length) throws IOException {
                refuseOn(Fault.FULL);
                file.write(position, bytes, length);
            }

            @Override
            public void read(long position, byte[] bytes, int length) throws IOException {
                refuseOn(Fault.UNREADABLE);
                file.read(position, bytes, length);
                if (strikes(Fault.CORRUPT)) {
                    bytes[length / 2] ^= 1;
                }
            }

            @Override
            public void clear() throws IOException {
                file.clear();
            }

            @Override
            public void close() throws IOException {
                openDevices.decrementAndGet();
                file.close();
            }
        };
    }
}
