package dev.anabranch.loop;

import dev.anabranch.key.Sieve;
import dev.anabranch.term.Term;
import dev.anabranch.term.Terms;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Selector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the rows for which a condition is true. The parts of an AND run in stages without branches, each on the rows
 * that the earlier ones passed. Now and then it samples how many rows each stage rejects; it then runs the most
 * rewarding first, on a {@link RowMask} where that pays, and joins those that reject few into one loop. A part that can fail keeps its place, behind all
 * that were written before it and ahead of all after.
 */
public final class RowFilter {
    private static final long ROWS_BEFORE_FIRST_SAMPLE = 8192;
    private static final long ROWS_BETWEEN_SAMPLES = 1 << 19;

    /** A stage that passes more than this saves less than a further pass over the rows costs. */
    private static final double HIGH_PASS_RATE = 0.6;

    /** Masking pays if the stages that can do it pass at most this together. */
    private static final double MASK_PASS_RATE = 0.3;

    /** Once only one row in this many is left, testing just those is quicker than masking all. */
    private static final int SPARSE = 32;

    private static final int MAX_PARTS_JOINED = 4;

    private final Workspace workspace;
    private final RowMask mask = new RowMask();
    private final Selector selector = new Selector();
    private final List<FilterStage> movable = new ArrayList<>();
    private final List<FilterStage> fixed = new ArrayList<>();
    private final Map<List<Term>, FilterStage> joined = new HashMap<>();
    private List<FilterStage> stages;

    /** How many of the first stages work on the mask. */
    private int maskedCount;

    private long rowsUntilSample = ROWS_BEFORE_FIRST_SAMPLE;
    private int[] rows = Scratch.NO_INTS;

    /** Fuses once conditions of this shape have seen {@code fuseAfterRows} rows. */
    public RowFilter(Term condition, long fuseAfterRows) {
        workspace = new Workspace(fuseAfterRows);
        boolean isAnd = condition instanceof Term.Special special && special.construct() == Term.Construct.AND;
        List<Term> parts = isAnd ? condition.operands() : List.of(condition);
        List<Term> safe = parts.stream().takeWhile(part -> !part.canFail()).toList();
        // Neighbours that read the same columns, like the two ends of a range, share their loads.
        for (int start = 0, end = 1; start < safe.size(); start = end++) {
            Set<Term> columns = inputsOf(safe.get(start));
            while (end < safe.size()
                    && end - start < MAX_PARTS_JOINED
                    && inputsOf(safe.get(end)).equals(columns)) {
                end++;
            }
            movable.add(stageOf(safe.subList(start, end)));
        }
        parts.subList(safe.size(), parts.size()).forEach(part -> fixed.add(stageOf(List.of(part))));
        stages = new ArrayList<>(movable);
        stages.addAll(fixed);
    }

    private static Set<Term> inputsOf(Term term) {
        Set<Term> inputs = new HashSet<>();
        term.forEachNode(node -> {
            if (node instanceof Term.Input) {
                inputs.add(node);
            }
        });
        return inputs;
    }

    private FilterStage stageOf(List<Term> parts) {
        return new FilterStage.OfCondition(
                parts.size() == 1 ? parts.get(0) : Terms.logic(Term.Construct.AND, parts), workspace);
    }

    /** Also drops rows that fail a sieve, where that pays, unless that could decide whether an error is raised. */
    public void add(int column, Sieve sieve) {
        if (fixed.isEmpty()) {
            movable.add(new FilterStage.OfSieve(column, sieve));
        }
    }

    /** A view of the rows that pass, valid while the input is and until the next call. */
    public Batch apply(Batch batch) {
        int total = batch.rowCount();
        rows = Scratch.atLeast(rows, total + RowMask.SLACK);
        if (rowsUntilSample <= 0 && !movable.isEmpty() && total > 0) {
            rearrange(batch);
        }
        rowsUntilSample -= total;
        int next = 0;
        int left = total;
        for (; next < maskedCount && left > total / SPARSE && stages.get(next).canMask(batch); next++) {
            if (next == 0) {
                mask.reset(total);
            }
            stages.get(next).mask(batch, mask);
            left = mask.count();
        }
        Batch view = batch;
        if (left < total) {
            mask.list(rows);
            view = selector.select(batch, rows, left);
        }
        for (int i = next; i < stages.size() && view.rowCount() > 0; i++) {
            int kept = stages.get(i).narrow(view, rows, view.rowCount() < total);
            if (kept < view.rowCount()) {
                view = selector.select(batch, rows, kept);
            }
        }
        return view;
    }

    private void rearrange(Batch sample) {
        rowsUntilSample = ROWS_BETWEEN_SAMPLES;
        movable.forEach(stage -> stage.sample(sample, rows));
        movable.sort(Comparator.comparingDouble(stage -> (stage.passRate() - 1) / stage.cost()));
        List<FilterStage> useful = movable.stream()
                .filter(stage -> stage instanceof FilterStage.OfCondition || stage.passRate() <= HIGH_PASS_RATE)
                .toList();
        Map<Boolean, List<FilterStage>> byMask =
                useful.stream().collect(Collectors.partitioningBy(stage -> stage.canMask(sample)));
        List<FilterStage> masked = Objects.requireNonNull(byMask.get(true));
        boolean masks = masked.stream().mapToDouble(FilterStage::passRate).reduce(1, (a, b) -> a * b) <= MASK_PASS_RATE;
        maskedCount = masks ? masked.size() : 0;
        stages = new ArrayList<>(masked.subList(0, maskedCount));
        stages.addAll(joinWeakStages(masks ? Objects.requireNonNull(byMask.get(false)) : useful));
        stages.addAll(fixed);
    }

    private List<FilterStage> joinWeakStages(List<FilterStage> apart) {
        List<FilterStage> chosen = new ArrayList<>();
        List<Term> parts = new ArrayList<>();
        double passRate = 1;
        for (FilterStage stage : apart) {
            if (stage instanceof FilterStage.OfCondition test && test.cost() == 1) {
                if (parts.isEmpty() || parts.size() == MAX_PARTS_JOINED || passRate <= HIGH_PASS_RATE) {
                    parts.clear();
                    passRate = 1;
                    chosen.add(stage);
                }
                parts.add(test.condition);
                passRate *= stage.passRate();
                if (parts.size() > 1) {
                    chosen.set(chosen.size() - 1, joined.computeIfAbsent(List.copyOf(parts), this::stageOf));
                }
            } else {
                parts.clear();
                chosen.add(stage);
            }
        }
        joined.values().retainAll(new HashSet<>(chosen));
        return chosen;
    }
}
