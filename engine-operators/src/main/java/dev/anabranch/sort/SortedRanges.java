package dev.anabranch.sort;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.SharedWork;
import dev.anabranch.operator.Step;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowReader;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * All rows of a parallel sort, cut into ranges that follow each other in the order and can be sorted apart.
 *
 * <pre>
 * sinks     store rows in chunks that fit the cache
 * sample    each chunk gives some random rows, and the sorted sample gives the splitters
 * partition each chunk is rearranged in place by splitter
 * cut       neighbouring buckets, across all chunks, make a range; a hot key's bucket makes many
 * </pre>
 *
 * <p>Lanes share that work in short tasks; only the sample and the counts pass through one lane. Thread-safe.
 */
public final class SortedRanges {
    private static final int CHUNK_WORDS = 1 << 17;
    private static final int CHUNK_BYTES = 4 << 20;
    private static final int BATCHES_PER_RANGE = 4;
    private static final int MIN_RANGE_ROWS = 32;
    private static final int MAX_RANGE_ROWS = 32_768;
    private static final int MAX_SPLITTERS = 4_096;
    private static final int SAMPLES_PER_SPLITTER = 12;

    /** Some buckets of some chunks. {@code isTied} if its rows need no sorting. */
    private record Range(
            int firstBucket, int endBucket, int firstChunk, int endChunk, int rowsBefore, int rows, boolean isTied) {}

    private final OperatorContext context;
    private final KeyRanks keys;
    private final RowStore store;
    private final RowStore splitterStore;
    private final int rangeRows;
    private final List<StoredChunk> chunks = new ArrayList<>();
    private final IntArrayList sample = new IntArrayList();
    private final Queue<Partitioner> idlePartitioners = new ConcurrentLinkedQueue<>();
    private final List<Range> ranges = new ArrayList<>();
    private int[] splitters = Scratch.NO_INTS;
    private @Nullable SharedWork cutting;

    /** Without keys, all rows tie. */
    public SortedRanges(OperatorContext context, RowLayout layout, List<SortKey> keys) {
        this.context = context;
        this.keys = new KeyRanks(layout, keys);
        store = new RowStore(layout, context.memory());
        splitterStore = new RowStore(layout, context.memory());
        rangeRows = Math.max(MIN_RANGE_ROWS, Math.min(MAX_RANGE_ROWS, BATCHES_PER_RANGE * context.batchRows()));
    }

    public RowStore store() {
        return store;
    }

    public KeyRanks keys() {
        return keys;
    }

    /** One lane of the sink, which stores what {@code toStored} makes of each batch. */
    public Operator openSink(Input input, UnaryOperator<Batch> toStored) {
        return new Operator() {
            private RowStore chunk = new RowStore(store.layout(), context.memory());

            @Override
            public Step step() {
                Batch batch = input.poll();
                if (batch != null) {
                    chunk.append(toStored.apply(batch), null, 0, batch.rowCount());
                }
                if (input.isFinished()
                        || chunk.rowCount() * store.layout().width() >= CHUNK_WORDS
                        || chunk.bytes() >= CHUNK_BYTES) {
                    add(chunk);
                    chunk = new RowStore(store.layout(), context.memory(), MemoryAccount.PAGE_BYTES / Long.BYTES);
                }
                return input.needOrDone();
            }

            @Override
            public void close() {
                chunk.clear();
            }
        };
    }

    private synchronized void add(RowStore chunk) {
        if (chunk.rowCount() > 0) {
            int firstPage = store.pageCount();
            store.absorb(chunk);
            chunks.add(new StoredChunk(firstPage, store.pageCount(), (int) chunk.rowCount()));
        }
    }

    public int usefulLanes() {
        return ScanDefinition.lanesFor(store.rowCount(), store.layout().schema());
    }

    /** Once every sink has finished, the work that must be done before there are ranges. */
    public synchronized SharedWork cutting() {
        if (cutting == null) {
            int wanted = keys.keyCount() == 0 ? 0 : (int) Math.min(MAX_SPLITTERS, store.rowCount() / rangeRows);
            int tasks = wanted == 0 ? 0 : chunks.size();
            cutting = new SharedWork(List.of(
                    new SharedWork.Phase(tasks, chunk -> sample(chunk, wanted)),
                    new SharedWork.Phase(Math.min(1, tasks), unused -> chooseSplitters(wanted)),
                    new SharedWork.Phase(tasks, this::partition),
                    new SharedWork.Phase(1, unused -> cut())));
        }
        return cutting;
    }

    /** Takes a random row from each stretch of a chunk, so that no pattern in the input can mislead it. */
    private void sample(int index, int splitterCount) {
        StoredChunk chunk = chunks.get(index);
        int[] addresses = new int[chunk.rowCount()];
        chunk.list(store, 0, 1, addresses, 0);
        int stride = (int) (store.rowCount() / ((long) splitterCount * SAMPLES_PER_SPLITTER));
        SplittableRandom random = new SplittableRandom(context.seed() + index);
        synchronized (this) {
            for (int from = 0; from < addresses.length; from += stride) {
                sample.addInt(addresses[from + random.nextInt(Math.min(stride, addresses.length - from))]);
            }
        }
    }

    /** Splitters are copies, since partitioning moves the rows. */
    private void chooseSplitters(int count) {
        int size = sample.size();
        RowSorter sorter = new RowSorter(keys, context.memory());
        int[] sorted = sorter.addresses(size);
        Arrays.setAll(sorted, sample::getInt);
        sorter.sort(store, size);
        RowReader reader = new RowReader(store.layout(), 1);
        splitters = new int[count];
        for (int i = 0; i < count; i++) {
            Batch row = reader.read(store, sorted, (int) ((i + 1L) * size / (count + 1)), 1);
            splitters[i] = splitterStore.append(row, null, 0, 1)[0];
        }
        sorter.close();
        context.memory().reserve(2L * Integer.BYTES * bucketCount() * chunks.size());
    }

    private int bucketCount() {
        return 2 * splitters.length + 1;
    }

    private void partition(int chunk) {
        Partitioner partitioner = idlePartitioners.poll();
        if (partitioner == null) {
            partitioner = new Partitioner(keys, splitterStore, splitters, context.memory());
        }
        partitioner.partition(store, chunks.get(chunk));
        idlePartitioners.add(partitioner);
    }

    private void cut() {
        idlePartitioners.forEach(Partitioner::close);
        idlePartitioners.clear();
        splitterStore.clear();
        int[] sizes = new int[bucketCount()];
        for (StoredChunk chunk : chunks) {
            for (int bucket = 0; bucket < sizes.length; bucket++) {
                sizes[bucket] += chunk.rowCount(bucket, bucket + 1);
            }
        }
        int first = 0;
        while (first < sizes.length) {
            int end = first + 1;
            int rows = sizes[first];
            while (end < sizes.length && rows + sizes[end] <= rangeRows) {
                rows += sizes[end++];
            }
            if (end == first + 1 && (first % 2 == 1 || keys.keyCount() == 0)) {
                cutTied(first);
            } else {
                addRange(first, end, 0, chunks.size(), rows, false);
            }
            first = end;
        }
    }

    private void cutTied(int bucket) {
        for (int first = 0, chunk = 0, rows = 0; chunk < chunks.size(); chunk++) {
            rows += chunks.get(chunk).rowCount(bucket, bucket + 1);
            if (rows >= rangeRows || chunk == chunks.size() - 1) {
                addRange(bucket, bucket + 1, first, chunk + 1, rows, true);
                first = chunk + 1;
                rows = 0;
            }
        }
    }

    private void addRange(int firstBucket, int endBucket, int firstChunk, int endChunk, int rows, boolean isTied) {
        if (rows > 0) {
            int last = ranges.size() - 1;
            int before = last < 0 ? 0 : rowsBefore(last) + rowCount(last);
            ranges.add(new Range(firstBucket, endBucket, firstChunk, endChunk, before, rows, isTied));
        }
    }

    public int rangeCount() {
        return ranges.size();
    }

    public int rowsBefore(int range) {
        return ranges.get(range).rowsBefore;
    }

    public int rowCount(int range) {
        return ranges.get(range).rows;
    }

    /** The addresses of a range's rows in order, valid until the sorter is next used. */
    public int[] sort(int index, RowSorter sorter) {
        Range range = ranges.get(index);
        int[] addresses = sorter.addresses(range.rows);
        for (int chunk = range.firstChunk, at = 0; chunk < range.endChunk; chunk++) {
            at = chunks.get(chunk).list(store, range.firstBucket, range.endBucket, addresses, at);
        }
        if (!range.isTied) {
            sorter.sort(store, range.rows);
        }
        return addresses;
    }

    public void close() {
        store.clear();
        splitterStore.clear();
    }
}
