package dev.anabranch.sort;

import dev.anabranch.operator.SharedWork;
import dev.anabranch.operator.Step;
import dev.anabranch.spill.PageShelf;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Divides rows into piles that follow each other in the order. Lanes share the work: they sample some pages, one sorts
 * the sample and picks splitters, and then they move the rows a chunk at a time. A key that is drawn twice in a row
 * gets a tied pile, which needs no sorting. So does the first, so that no part is ever the whole. Thread-safe.
 */
final class Division {
    private static final int SAMPLES_PER_PART = 12;
    private static final int PAGES_PER_TASK = 32;

    private final SortSpace space;
    private final Sizes sizes;
    private final Pile source;
    private final int partCount;
    private final int samplesPerPage;
    private final List<PageShelf.Page> sampled = new ArrayList<>();
    private final Chunk sample;
    private final BatchBuffer splitters;
    private final List<Pile> parts = new ArrayList<>();
    private final IntArrayList endBuckets = new IntArrayList();
    private final SharedWork preparing;
    private @Nullable SharedWork moving;
    private volatile boolean isFinished;

    /**
     * @param model rows like those to come, whose pages must stay until it is {@linkplain #prepare prepared}
     * @param source the rows to move when lanes {@linkplain #help help}
     * @param weight what all rows are expected to weigh
     */
    Division(SortSpace space, Pile model, Pile source, long weight) {
        this.space = space;
        this.source = source;
        sizes = space.sizes();
        long rowWeight = model.weight() / model.rowCount();
        partCount = (int) Math.min(sizes.mostParts(space.schema.size(), rowWeight), 2 + weight / sizes.rangeWeight());
        samplesPerPage = Math.clamp(sizes.chunkWeight() / rowWeight / partCount, 1, SAMPLES_PER_PART);
        for (int i = 0; i < partCount; i++) {
            sampled.add(model.pages().get((int) ((2L * i + 1) * model.pages().size() / (2L * partCount))));
        }
        sample = space.borrow();
        splitters = new BatchBuffer(space.schema);
        preparing = new SharedWork(List.of(
                new SharedWork.Phase(Math.ceilDiv(partCount, PAGES_PER_TASK), this::sample),
                new SharedWork.Phase(1, _ -> chooseSplitters())));
    }

    /** Like {@link SharedWork#help}, for what comes before rows can be {@linkplain #distribute distributed}. */
    @Nullable
    Step prepare() {
        return preparing.help();
    }

    /** Like {@link SharedWork#help}, for all of the work. The source must be complete. */
    @Nullable
    Step help() {
        Step step = prepare();
        return step != null ? step : moving().help();
    }

    /** Pages are taken at even steps and rows at random, which suits sorted and shuffled rows alike. */
    private void sample(int task) {
        SplittableRandom random = new SplittableRandom(space.context.seed() + task);
        Chunk some = space.borrow();
        int[] rows = new int[samplesPerPage];
        for (int i = task * PAGES_PER_TASK; i < Math.min(partCount, (task + 1) * PAGES_PER_TASK); i++) {
            some.loadAny(sampled.get(i), random);
            int count = Math.min(rows.length, some.rowCount());
            int stride = some.rowCount() / count;
            Arrays.setAll(rows, row -> row * stride + random.nextInt(stride));
            synchronized (sample) {
                if (sample.weight() < sizes.chunkWeight()) {
                    sample.add(some.batch(), rows, 0, count, sizes.chunkWeight());
                }
            }
        }
        space.giveBack(some);
    }

    private void chooseSplitters() {
        sample.sort(false);
        int count = Math.min(partCount - 1, sample.rowCount());
        for (int i = 0; i < count; i++) {
            splitters.append(sample.batch(), sample.order(), (int) ((i + 1L) * sample.rowCount() / (count + 1)), 1);
        }
        space.giveBack(sample);
        space.context.memory().reserve(splitters.retainedBytes());
        Batch batch = splitters.batch();
        for (int i = 0; i < count; i++) {
            addPart(2 * i + 1, false);
            if (i == 0 || (i + 1 < count && space.keys.tie(batch, i, i + 1, space.keys.keyCount()))) {
                addPart(2 * i + 2, true);
            }
        }
        addPart(2 * count + 1, false);
    }

    private void addPart(int endBucket, boolean isTied) {
        parts.add(new Pile(isTied));
        endBuckets.addInt(endBucket);
    }

    private synchronized SharedWork moving() {
        if (moving == null) {
            List<Pile> chunks = source.cut(space.sizes().chunkWeight());
            moving = new SharedWork(List.of(
                    new SharedWork.Phase(chunks.size(), chunk -> move(chunks.get(chunk))),
                    new SharedWork.Phase(1, _ -> {
                        space.context.memory().release(splitters.retainedBytes());
                        isFinished = true;
                    })));
        }
        return moving;
    }

    /** Moves the rows of a pile that fits a chunk to their parts. */
    void move(Pile pile) {
        Chunk chunk = space.borrow();
        chunk.load(pile);
        distribute(chunk);
        space.giveBack(chunk);
    }

    /** Copies a chunk's rows, of which there is at least one, to their parts, up to the last part that will be read. */
    void distribute(Chunk chunk) {
        int[] starts = chunk.partition(splitterRows());
        Batch batch = chunk.batch();
        Sizes now = space.sizes();
        long rowsBefore = 0;
        for (int part = 0, from = 0; part < parts.size() && rowsBefore < space.rowsNeeded; part++) {
            int to = starts[endBuckets.getInt(part)];
            space.pack(chunk.codec(), batch, chunk.order(), from, to, parts.get(part), now);
            rowsBefore += parts.get(part).rowCount();
            from = to;
        }
    }

    private synchronized Batch splitterRows() {
        return splitters.batch();
    }

    boolean isFinished() {
        return isFinished;
    }

    /** Once it is finished, the piles in order. Some are empty. */
    List<Pile> parts() {
        return parts;
    }
}
