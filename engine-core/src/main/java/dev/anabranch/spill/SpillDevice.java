package dev.anabranch.spill;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/** Storage for spilled pages, which lives until it is closed. The engine calls it from one thread at a time. */
public interface SpillDevice extends Closeable {
    void write(long position, byte[] bytes, int length) throws IOException;

    /** Fills the start of {@code bytes} with exactly {@code length} bytes. */
    void read(long position, byte[] bytes, int length) throws IOException;

    /** Gives up all contents. */
    void clear() throws IOException;

    /** Opens devices as the engine first needs them. */
    @FunctionalInterface
    interface Factory {
        SpillDevice open() throws IOException;
    }

    /** Files in a directory, which only their owner can read. */
    static Factory filesIn(Path directory) {
        return () -> FileDevice.create(directory);
    }
}
