package dev.anabranch.join;

import dev.anabranch.key.SortedMerge;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.spill.Spiller;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Sorts an operator's rows by a number that rises within each batch, and mostly from batch to batch. It writes those
 * runs to disk and merges them, a few at a time. The operator must never wait.
 */
final class RunMerge implements Operator, SortedMerge.Inputs {
    private final Operator source;
    private final OperatorContext context;
    private final Schema schema;
    private final String column;
    private final int fanIn;
    private final Spiller spiller;
    private final PageWriter writer;
    private final Queue<List<Page>> runs = new ArrayDeque<>();
    private final List<Page> beingMerged = new ArrayList<>();
    private final List<PageReader> readers = new ArrayList<>();
    private @Nullable SortedMerge merge;
    private long lastNumber;

    RunMerge(Operator source, OperatorContext context, Schema schema, String column, SpillSizes sizes) {
        this.source = source;
        this.context = context;
        this.schema = schema;
        this.column = column;
        fanIn = sizes.fanOut();
        spiller = context.spill().newSpiller();
        writer = new PageWriter(schema, context.memory(), spiller, sizes.pageBytes(fanIn));
    }

    @Override
    public Step step() {
        if (merge == null) {
            collect();
            return Step.YIELD;
        }
        Batch batch = merge.next();
        if (runs.isEmpty()) {
            return batch == null ? Step.DONE : Step.emit(batch);
        } else if (batch == null) {
            mergeNextRuns();
        } else {
            writer.add(batch);
        }
        return Step.YIELD;
    }

    private void collect() {
        Step step = source.step();
        if (step instanceof Step.Emit emit && emit.batch().rowCount() > 0) {
            Vector numbers = emit.batch().column(schema.indexOf(column));
            if (numbers.getLong(0) < lastNumber) {
                runs.add(writer.finish());
            }
            writer.add(emit.batch());
            lastNumber = numbers.getLong(emit.batch().rowCount() - 1);
        } else if (step == Step.Status.DONE) {
            mergeNextRuns();
        }
    }

    private void mergeNextRuns() {
        runs.add(writer.finish());
        beingMerged.forEach(page -> context.spill().discard(page.receipt()));
        beingMerged.clear();
        readers.clear();
        while (readers.size() < fanIn && !runs.isEmpty()) {
            beingMerged.addAll(runs.element());
            readers.add(new PageReader(runs.remove(), schema, spiller));
        }
        merge = new SortedMerge(schema, List.of(SortKey.asc(column)), readers.size(), this, context.batchRows());
    }

    @Override
    public @Nullable Batch poll(int input) {
        return readers.get(input).poll();
    }

    @Override
    public boolean isFinished(int input) {
        return readers.get(input).isFinished();
    }

    @Override
    public void close() {
        writer.close();
        source.close();
    }
}
