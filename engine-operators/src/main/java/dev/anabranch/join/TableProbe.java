package dev.anabranch.join;

import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.OperatorContext;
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
    private final LaneContext lane;
    private final Pairs pairs;
    private final int batchRows;
    private final @Nullable HashPass hashed;
    private final List<Pass> passes = new ArrayList<>();
    private Batch left = Batch.of(0);
    private int pass;
    private boolean hasArrived;
    private boolean isFinishing;

    // The claimed page of finished rows, numbered through both stores, and the position in it.
    private int page = -1;
    private int position;

    TableProbe(OperatorContext context, JoinTable table, LaneContext lane, Pairs pairs, Marks marks) {
        this.table = table;
        this.lane = lane;
        this.pairs = pairs;
        batchRows = context.batchRows();
        JoinSpec spec = table.spec;
        int[] keyColumns = context.inputSchema(0).indexesOf(spec.keys(0));
        hashed = spec.keys().isEmpty() ? null : new HashPass(table, keyColumns, pairs, marks, batchRows);
        LoopPass.Choice all = (batch, rows, count) -> count;
        passes.add(
                hashed != null
                        ? hashed
                        : new LoopPass(spec, table.rows, Pairs.Role.CANDIDATES, all, pairs, marks, batchRows));
        if (spec.possible() != null) {
            passes.add(new LoopPass(spec, table.unkeyed, Pairs.Role.POSSIBLE, all, pairs, marks, batchRows));
            passes.add(new LoopPass(spec, table.rows, Pairs.Role.POSSIBLE,
                    hashed == null ? all : hashed::keepUnkeyed,
                    pairs,
                    marks,
                    batchRows));
        }
        pass = passes.size();
        if (spec.kind().tracksRight()) {
            table.barrier.enter(lane.handle(), table.isPrivate ? 1 : lane.laneCount());
        }
    }

    @Override
    public @Nullable Step prepare() {
        return hashed == null ? null : hashed.prepare(lane.input(0));
    }

    @Override
    public boolean isExhausted() {
        return table.rows.store.rowCount() == 0;
    }

    @Override
    public void start(Batch batch) {
        left = batch;
        pass = 0;
        passes.get(0).start(batch);
    }

    @Override
    public void end() {
        if (table.spec.kind().tracksRight()) {
            hasArrived = true;
            table.barrier.arrive(lane.handle());
            isFinishing = table.barrier.isOver() || (pageCount() > FEW_PAGES && table.barrier.knowsEveryLane());
        }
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
        } else if (table.barrier.isOver()) {
            listFinished();
        } else {
            return Step.await(table.barrier);
        }
        return null;
    }

    private int pageCount() {
        return table.rows.store.pageCount() + table.unkeyed.store.pageCount();
    }

    private void listFinished() {
        boolean isNew = page < 0;
        page = isNew ? table.barrier.claimPage() : page;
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
        if (table.spec.kind().tracksRight() && !hasArrived) {
            table.barrier.abandon();
        }
    }
}
