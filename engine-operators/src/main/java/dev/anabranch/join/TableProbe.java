package dev.anabranch.join;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Step;
import dev.anabranch.store.Address;
import dev.anabranch.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One lane's use of a {@link JoinTable}. Each left batch makes a pass that finds its matches. For a null-aware kind, the
 * rows that found none then make passes over the right rows that NULLs may hide a match with.
 */
final class TableProbe implements JoinMethod {
    /** Lanes wait for each other, to share out the finished right rows, only if there are more pages than this. */
    private static final int FEW_PAGES = 16;

    private final JoinTable table;
    private final Input input;
    private final ProbeBarrier barrier;
    private final LaneHandle lane;
    private final Pairs pairs;
    private final int batchRows;
    private final @Nullable HashPass hashed;
    private final List<Pass> passes = new ArrayList<>();
    private Batch left = Batch.of(0);
    private int pass;

    private boolean isFinishing;

    // The claimed page of finished rows, numbered through both stores, and the position in it.
    private int page = -1;
    private int position;

    private TableProbe(
            JoinTable table,
            Input input,
            ProbeBarrier barrier,
            LaneHandle lane,
            long spareBytes,
            Pairs pairs,
            Marks marks) {
        this.table = table;
        this.input = input;
        this.barrier = barrier;
        this.lane = lane;
        this.pairs = pairs;
        batchRows = table.shape.context.batchRows();
        JoinSpec spec = table.shape.spec;
        hashed = table.shape.hasKeys() ? new HashPass(table, spareBytes, pairs, marks) : null;
        LoopPass.Choice all = (batch, rows, count) -> count;
        passes.add(
                hashed != null
                        ? hashed
                        : new LoopPass(spec, table.rows, Pairs.Role.CANDIDATES, all, pairs, marks, batchRows));
        if (spec.possible() != null) {
            passes.add(new LoopPass(spec, table.unkeyed, Pairs.Role.POSSIBLE, all, pairs, marks, batchRows));
            passes.add(new LoopPass(
                    spec,
                    table.rows,
                    Pairs.Role.POSSIBLE,
                    hashed == null ? all : hashed::keepUnkeyed,
                    pairs,
                    marks,
                    batchRows));
        }
        pass = passes.size();
    }

    /** A join with a table, by a lane that has entered the barrier. The index may take {@code spareBytes} to be faster. */
    static Join newJoin(JoinTable table, Input left, ProbeBarrier barrier, LaneHandle lane, long spareBytes) {
        JoinShape shape = table.shape;
        return new Join(
                shape.context,
                shape.spec,
                left,
                shape.left,
                shape.stored,
                shape.output,
                (pairs, marks) -> new TableProbe(table, left, barrier, lane, spareBytes, pairs, marks));
    }

    @Override
    public @Nullable Step prepare() {
        return hashed == null ? null : hashed.prepare(input);
    }

    @Override
    public boolean isExhausted() {
        return table.rows.store.rowCount() == 0;
    }

    @Override
    public void start(Batch batch) {
        left = batch;
        pass = 0;
        Runs runs = table.runs.get();
        if (runs != null && passes.get(0) instanceof HashPass) {
            passes.set(0, new RunPass(table.shape, runs, pairs));
        }
        passes.get(0).start(batch);
    }

    @Override
    public void end() {
        barrier.arrive(lane);
        isFinishing = table.shape.spec.kind().tracksRight() && (barrier.isOver() || pageCount() > FEW_PAGES);
    }

    @Override
    public boolean canStopSoon() {
        return hashed != null || pass == passes.size();
    }

    @Override
    public int cut() {
        return passes.get(0).cut();
    }

    @Override
    public boolean hasMore() {
        while (pass < passes.size() && !passes.get(pass).hasMore()) {
            if (++pass < passes.size()) {
                passes.get(pass).start(left);
            }
        }
        return pass < passes.size() || isFinishing;
    }

    @Override
    public @Nullable Step list() {
        if (!isFinishing) {
            passes.get(pass).list();
        } else if (barrier.isOver() || barrier.dealsNoPages()) {
            listFinished();
        } else {
            return Step.await(barrier);
        }
        return null;
    }

    private int pageCount() {
        return table.rows.store.pageCount() + table.unkeyed.store.pageCount();
    }

    private void listFinished() {
        boolean isNew = page < 0;
        page = isNew ? barrier.claimPage() : page;
        if (page >= pageCount()) {
            isFinishing = false;
            return;
        }
        int keyedPages = table.rows.store.pageCount();
        int own = page < keyedPages ? page : page - keyedPages;
        StoredRows rows = page < keyedPages ? table.rows : table.unkeyed;
        int most = (int) Math.min(batchRows, rows.store.rowCount());
        position = rows.listFinished(isNew ? Address.of(own, 0) : position, own + 1, pairs, most);
        if (pairs.count < most) {
            page = -1;
        }
    }

    @Override
    public void close() {
        if (hashed != null) {
            hashed.close();
        }
    }
}
