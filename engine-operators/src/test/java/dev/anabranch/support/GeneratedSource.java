package dev.anabranch.support;

import dev.anabranch.source.RowCursor;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.RowWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/** A table whose rows are computed from their numbers, which counts what is done to it. */
public final class GeneratedSource implements TableSource {
    /** Sets the columns of the row with this number. */
    @FunctionalInterface
    public interface RowMaker {
        void make(long index, RowWriter row);
    }

    private final Schema schema;
    private final int splitCount;
    private final long rowsPerSplit;
    private final RowMaker maker;
    private final List<SortKey> order;
    private final AtomicInteger openReaders = new AtomicInteger();
    private final LongAdder rowsRead = new LongAdder();

    /** Split {@code s} has the rows from {@code s * rowsPerSplit} on. The declared order is taken on trust. */
    public GeneratedSource(Schema schema, int splitCount, long rowsPerSplit, RowMaker maker, SortKey... order) {
        this.schema = schema;
        this.splitCount = splitCount;
        this.rowsPerSplit = rowsPerSplit;
        this.maker = maker;
        this.order = List.of(order);
    }

    public int openReaders() {
        return openReaders.get();
    }

    public long rowsRead() {
        return rowsRead.sum();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public List<SortKey> order() {
        return order;
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        return LongStream.range(0, splitCount)
                .<Split>mapToObj(split -> () -> request.readRows(cursor(split * rowsPerSplit)))
                .toList();
    }

    private RowCursor cursor(long first) {
        openReaders.incrementAndGet();
        return new RowCursor() {
            private long read;

            @Override
            public boolean next(RowWriter row) {
                if (read == rowsPerSplit) {
                    return false;
                }
                maker.make(first + read++, row);
                rowsRead.increment();
                return true;
            }

            @Override
            public void close() {
                openReaders.decrementAndGet();
            }
        };
    }
}
