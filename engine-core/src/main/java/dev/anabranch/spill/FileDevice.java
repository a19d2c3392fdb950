package dev.anabranch.spill;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary file. It is no {@code FileChannel}, which one interrupt of a host's thread would close for all. */
final class FileDevice implements SpillDevice {
    private final RandomAccessFile file;
    private final Path path;

    /** Whether the system refused to unlink the file while it is open, as Windows does. */
    private final boolean stillLinked;

    private FileDevice(RandomAccessFile file, Path path, boolean stillLinked) {
        this.file = file;
        this.path = path;
        this.stillLinked = stillLinked;
    }

    static FileDevice create(Path directory) throws IOException {
        Path path = Files.createTempFile(directory, "anabranch-", ".spill");
        RandomAccessFile file;
        boolean unlinked;
        try {
            file = new RandomAccessFile(path.toFile(), "rw");
        } finally {
            unlinked = path.toFile().delete();
        }
        return new FileDevice(file, path, !unlinked);
    }

    @Override
    public void write(long position, byte[] bytes, int length) throws IOException {
        file.seek(position);
        file.write(bytes, 0, length);
    }

    @Override
    public void read(long position, byte[] bytes, int length) throws IOException {
        file.seek(position);
        file.readFully(bytes, 0, length);
    }

    @Override
    public void clear() throws IOException {
        file.setLength(0);
    }

    @Override
    public void close() throws IOException {
        file.close();
        if (stillLinked) {
            Files.deleteIfExists(path);
        }
    }
}
