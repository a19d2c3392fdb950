package dev.anabranch.sort;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.spill.PageShelf;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All rows of a sort, handed out as ranges that follow each other in the order and can be sorted apart.
 *
 * <pre>
 * sinks ──► one pile ──divide──► pile, pile, tied pile, pile ...     a queue, in order
 *                                 │ fits a chunk: the next range
 *                                 │ tied: cut into ranges anywhere
 *                                 └ too heavy: divided in turn
 * </pre>
 *
 * <p>A pile is divided only when it nears the head of the queue, so its parts are read while they are still in memory,
 * and a limit spares the work on the rest. All lanes share each division, and nothing is merged. Thread-safe.
 */
public final class SortedRanges {
    /** A pile in the queue. */
    private static final class Entry {
        final Pile pile;

        @Nullable
        Division division;

        Entry(Pile pile) {
            this.pile = pile;
        }
    }

    /** The rows of one range, which no other lane will get. */
    record Range(long number, Pile pile) {}

    /** A lane's pile tells enough of the keys to come once it fills this many chunks. */
    private static final int CHUNKS_WORTH_SAMPLING = 2;

    private static final int MOST_DIVISIONS = 8;

    private final SortSpace space;
    private final Pile all;
    private final Deque<Entry> queue = new ArrayDeque<>(1);
    private volatile @Nullable Division earlyDivision;
    private boolean hasStarted;
    private long rowCount;
    private long nextRange;

    /** Without keys, all rows tie. */
    public SortedRanges(OperatorContext context, Schema schema, List<SortKey> keys) {
        this(new SortSpace(context, schema, keys, Long.MAX_VALUE, 1));
    }

    SortedRanges(SortSpace space) {
        this.space = space;
        all = new Pile(space.keys.keyCount() == 0);
    }

    public KeyRanks keys() {
        return space.keys;
    }

    /** Where its pages lie. Those that a caller adds are spilled and freed with them. */
    public PageShelf shelf() {
        return space.shelf;
    }

    public Sizes sizes() {
        return space.sizes();
    }

    /** One lane of the sink, which stores what {@code toStored} makes of each batch. */
    public Operator openSink(LaneContext lane, UnaryOperator<Batch> toStored) {
        space.setLanes(lane.laneCount());
        Input input = lane.input(0);
        Intake intake = new Intake(this, space);
        return new Operator() {
            @Override
            public Step step() {
                Batch batch = input.poll();
                if (batch != null) {
                    intake.offer(new OfferedRows(toStored.apply(batch)));
                }
                Step step = intake.work();
                if (step != null) {
                    return step;
                } else if (input.isFinished()) {
                    intake.finish();
                }
                return input.needOrDone();
            }

            @Override
            public void close() {
                intake.close();
            }
        };
    }

    /**
     * The division that takes rows as they come, if any. It starts one, modelled on a lane's pile, when that is due.
     */
    @Nullable
    Division earlyDivision(Pile own) {
        if (earlyDivision == null && isLikelyToSpill(own)) {
            synchronized (this) {
                if (earlyDivision == null) {
                    earlyDivision = new Division(space, own, all, Long.MAX_VALUE);
                }
            }
        }
        return earlyDivision;
    }

    private boolean isLikelyToSpill(Pile own) {
        Sizes sizes = space.sizes();
        return !all.isTied()
                && own.weight() >= (long) CHUNKS_WORTH_SAMPLING * sizes.chunkWeight()
                && (space.shelf.hasSpilled() || space.shelf.spillableBytes() >= sizes.openPagesBytes());
    }

    /** Takes the undivided rows of a lane that has taken in this many in all. */
    synchronized void add(Pile pile, long rows) {
        all.absorb(pile);
        rowCount += rows;
    }

    /** Known once every sink has finished. */
    public synchronized long rowCount() {
        return rowCount;
    }

    public int usefulLanes() {
        return ScanDefinition.lanesFor(rowCount(), space.schema);
    }

    /** One lane's way to the ranges, once every sink has finished. */
    public RangeReader openReader(LaneContext lane) {
        space.setLanes(lane.laneCount());
        return new RangeReader(this, space);
    }

    /** The next range, or null if there is none or it takes {@link #help} first. */
    synchronized @Nullable Range claim() {
        if (!hasStarted && rowCount > 0) {
            hasStarted = true;
            queue.add(new Entry(all));
            queue.getFirst().division = earlyDivision;
        }
        Sizes sizes = space.sizes();
        for (Entry head = queue.peek(); head != null; head = queue.peek()) {
            if (head.division != null && head.division.isFinished()) {
                replaceHead(head.division.parts());
            } else if (needsDividing(head, sizes)) {
                return null;
            } else if (head.pile.isTied() && !head.pile.fits(sizes.rangeWeight())) {
                replaceHead(head.pile.cut(sizes.rangeWeight()));
            } else {
                return new Range(nextRange++, takeLightPiles(sizes));
            }
        }
        return null;
    }

    private static boolean needsDividing(Entry entry, Sizes sizes) {
        return entry.division != null || !(entry.pile.isTied() || entry.pile.fits(sizes.chunkWeight()));
    }

    private void replaceHead(List<Pile> piles) {
        queue.pop();
        for (int i = piles.size() - 1; i >= 0; i--) {
            if (piles.get(i).rowCount() > 0) {
                queue.push(new Entry(piles.get(i)));
            }
        }
    }

    private Pile takeLightPiles(Sizes sizes) {
        Pile pile = queue.pop().pile;
        while (!queue.isEmpty()
                && queue.getFirst().division == null
                && pile.weight() + queue.getFirst().pile.weight() <= sizes.rangeWeight()) {
            pile.extendBy(queue.pop().pile);
        }
        return pile;
    }

    /**
     * Works on the first division that has a task to spare, or else waits for the very first. Returns the step to
     * return, which is {@link Step#DONE} once all ranges have been claimed.
     */
    Step help() {
        Step wait = null;
        for (int i = 0; i < Math.min(MOST_DIVISIONS, space.lanes()); i++) {
            Division division = divisionAt(i);
            Step step = division == null ? null : division.help();
            if (i == 0 && step == null) {
                return isExhausted() ? Step.DONE : Step.YIELD;
            } else if (step == Step.Status.YIELD) {
                return step;
            }
            wait = i == 0 ? step : wait;
        }
        return Objects.requireNonNull(wait);
    }

    /** The division of the pile at this place in the queue, if it needs one. */
    private synchronized @Nullable Division divisionAt(int place) {
        Entry entry = queue.stream().skip(place).findFirst().orElse(null);
        if (entry != null && entry.division == null && needsDividing(entry, space.sizes())) {
            entry.division = new Division(space, entry.pile, entry.pile, entry.pile.weight());
        }
        return entry == null ? null : entry.division;
    }

    private synchronized boolean isExhausted() {
        return queue.isEmpty();
    }

    public long spillableBytes() {
        return space.spillableBytes();
    }

    public void spill() {
        space.spill();
    }

    public void close() {
        space.close();
    }
}
