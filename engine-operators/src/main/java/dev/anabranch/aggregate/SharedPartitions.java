package dev.anabranch.aggregate;

import dev.anabranch.operator.OperatorContext;
import dev.anabranch.spill.Spiller;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowQueue;
import dev.anabranch.store.RowReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The partial groups that wait to be merged. Any lane may spill them meanwhile. Thread-safe. */
final class SharedPartitions {
    /** Small partitions are merged together, up to about this many rows. */
    private static final long BUNDLE_ROWS = 4096;

    /**
     * Partial groups among which are all the parts of each.
     *
     * @param level how often they have been partitioned
     */
    record Bundle(int level, Deque<RowQueue> parts) {}

    private final Map<Integer, List<RowQueue>> fromInput = new TreeMap<>();
    private final Deque<Bundle> bundles = new ArrayDeque<>();
    private final Set<RowQueue> inMemory = new LinkedHashSet<>();
    private final RowReader reader;
    private final Spiller spiller;
    private final AtomicLong bytes = new AtomicLong();

    SharedPartitions(OperatorContext context, RowLayout layout) {
        reader = new RowReader(layout, context.batchRows());
        spiller = context.spill().newSpiller();
    }

    /** Takes the partitions of one input lane. */
    synchronized void addFromInput(Map<Integer, RowQueue> partitions) {
        partitions.forEach((number, part) -> {
            fromInput.computeIfAbsent(number, unused -> new ArrayList<>()).add(part);
            track(part);
        });
    }

    /** Takes the partitions of a bundle that was too large. They are claimed first, which bounds how many wait. */
    synchronized void addFiner(int level, Collection<RowQueue> partitions) {
        partitions.forEach(this::track);
        bundle(level, partitions.stream().map(List::of).toList());
    }

    private void track(RowQueue part) {
        if (part.bytes() > 0) {
            inMemory.add(part);
            bytes.addAndGet(part.bytes());
        }
    }

    private void bundle(int level, Collection<List<RowQueue>> partitions) {
        // Finer partitions stay apart: bundled again, they could be just as large as before.
        long mostRows = level == 1 ? BUNDLE_ROWS : 0;
        long rows = mostRows;
        for (List<RowQueue> parts : partitions) {
            if (rows >= mostRows) {
                bundles.push(new Bundle(level, new ArrayDeque<>()));
                rows = 0;
            }
            bundles.getFirst().parts.addAll(parts);
            rows += parts.stream().mapToLong(RowQueue::rowCount).sum();
        }
    }

    /** How many bundles wait. Like {@link #claim}, it may be asked only after every input lane has finished. */
    synchronized int bundleCount() {
        bundle(1, fromInput.values());
        fromInput.clear();
        return bundles.size();
    }

    synchronized @Nullable Bundle claim() {
        if (bundleCount() == 0) {
            return null;
        }
        for (RowQueue part : bundles.getFirst().parts) {
            if (inMemory.remove(part)) {
                bytes.addAndGet(-part.bytes());
            }
        }
        return bundles.pop();
    }

    long spillableBytes() {
        return bytes.get();
    }

    synchronized void spill() {
        if (!inMemory.isEmpty()) {
            RowQueue part = inMemory.iterator().next();
            long before = part.bytes();
            part.spill(reader, spiller);
            bytes.addAndGet(part.bytes() - before);
            if (part.bytes() == 0) {
                inMemory.remove(part);
            }
        }
    }

    synchronized void close() {
        inMemory.forEach(RowQueue::dropMemory);
    }
}
