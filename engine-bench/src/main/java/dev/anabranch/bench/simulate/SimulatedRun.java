package dev.anabranch.bench.simulate;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.bench.random.Answer;
import dev.anabranch.bench.random.Hazards;
import dev.anabranch.bench.random.RandomQuery;
import dev.anabranch.bench.random.RandomSettings;
import dev.anabranch.bench.random.RandomTable;
import dev.anabranch.bench.simulate.Verdict.Kind;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.profile.ExchangeProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One random query in random surroundings, all decided by one seed. */
final class SimulatedRun {
    /** {@code placedLanes} is the most lanes that an exchange of the plan may fix. */
    private record Trial(Plan plan, Map<String, @Nullable Object> parameters, Answer answer, int placedLanes) {}

    private static final long NO_LIMIT = Long.MAX_VALUE;
    private static final Schema NO_COLUMNS = Schema.of();

    private final Dice dice;
    private final Surroundings calm = Surroundings.calm();
    private final Surroundings surroundings;
    private final Trial trial;
    private final long memoryFloor;
    private final long memoryLimit;
    private final long diskQuota;
    private final QueryOptions options;
    private final List<Row> rows = new ArrayList<>();
    private Kind kind = Kind.ANSWERED;
    private String problem = "";

    /** A run is {@code large} now and then, or if asked, with tables of many pages and settings to match. */
    SimulatedRun(long seed, QueryOptions base, boolean mustBeLarge) {
        dice = new Dice(seed);
        boolean large = dice.oneIn(400) || mustBeLarge;
        surroundings = Surroundings.random(dice, large);
        trial = large || dice.oneIn(4) ? ofEveryOperator(large) : ofExchanges();
        int lanes = dice.between(1, 4);
        memoryFloor = RandomSettings.FLOOR_PER_LANE * Math.max(lanes, trial.placedLanes);
        memoryLimit = dice.oneIn(large ? 2 : 6) ? dice.between(large ? 12 : 4, 24) * memoryFloor / 16 : NO_LIMIT;
        diskQuota = dice.oneIn(30) ? dice.upTo(4000) : NO_LIMIT;
        options = (dice.oneIn(3) ? base.withMaxLanes(lanes) : base.withForcedLanes(lanes))
                .withBatchRows(large ? dice.between(20, 100) : dice.upTo(32))
                .withPageBytes((large ? 2_048 : 8) * dice.upTo(32))
                .withChannelDepth(dice.upTo(3))
                .withOverflowAllowance(dice.oneIn(3) ? dice.upTo(1 << 16) : 0)
                .withMemoryLimit(memoryLimit);
    }

    private Trial ofExchanges() {
        Twins plan = new RandomPlans(dice, surroundings, calm).next();
        long rowLimit = dice.oneIn(8) ? dice.upTo(60) - 1 : NO_LIMIT;
        try (Engine engine = calm.engine().slice(Duration.ofDays(1)).build();
                Query query = engine.start(plan.serial(), engine.options().withBatchRows(256))) {
            return new Trial(
                    rowLimit == NO_LIMIT ? plan.parallel() : plan.parallel().limit(rowLimit),
                    Map.of(),
                    new Answer(query.toList(), plan.orderedColumns(), rowLimit),
                    RandomPlans.MOST_LANES);
        }
    }

    private Trial ofEveryOperator(boolean large) {
        RandomQuery.Solved solved = RandomQuery.solved(dice, RandomTable.some(dice, large), surroundings.hazards());
        return new Trial(solved.query().plan(), solved.query().parameters(), solved.answer(), 1);
    }

    Verdict run() {
        QueryProfile profile;
        try (Engine engine = surroundings.engine().diskQuota(diskQuota).build()) {
            surroundings.arm();
            Query query = engine.start(trial.plan, trial.parameters, options);
            try (query) {
                surroundings.disturb(engine, query);
                judge(query, read(engine, query));
            }
            profile = query.profile();
            if (engine.memoryInUse() != 0 || engine.diskInUse() != 0) {
                fail(
                        Kind.LEAK,
                        engine.memoryInUse() + " bytes of memory and " + engine.diskInUse() + " of disk are left");
            }
        } catch (Surroundings.Hang hang) {
            return new Verdict(Kind.HANG, false, "closing hangs: " + hang.getMessage() + "\n" + problem);
        }
        if (surroundings.hazards().openHandles() != 0) {
            fail(Kind.LEAK, surroundings.hazards().openHandles() + " readers or spill files are left open");
        }
        boolean spilled = profile.summary().worktablePages() > 0;
        return new Verdict(kind, spilled, kind.isClean() ? "" : problem + "\n" + profile);
    }

    /** Reads the rows, stalling now and then, and returns what was thrown instead of the last. */
    private @Nullable Throwable read(Engine engine, Query query) {
        int stalls = dice.oneIn(3) ? dice.between(1, 3) : 0;
        try {
            if (stalls > 0 && dice.oneIn(2)) {
                stall(engine, query);
            }
            for (Row row : query.rows()) {
                rows.add(row);
                if (stalls > 0 && dice.oneIn(10)) {
                    stalls--;
                    stall(engine, query);
                }
            }
            return null;
        } catch (RuntimeException | Error thrown) {
            return thrown;
        }
    }

    /** Reads another query for a while, which drives this one's lanes although its reader is not asking. */
    private void stall(Engine engine, Query query) {
        long before = deadlocksBroken(query);
        Iterator<Batch> emptyBatches =
                Collections.nCopies(dice.upTo(400), Batch.of(0)).iterator();
        TableSource slow = new TableSource() {
            @Override
            public Schema schema() {
                return NO_COLUMNS;
            }

            @Override
            public List<Split> splits(ScanRequest request) {
                return List.of(() -> () -> emptyBatches.hasNext() ? emptyBatches.next() : null);
            }
        };
        try (Query other = engine.start(Plan.scan(slow))) {
            other.toList();
        } catch (QueryException e) {
            // This one may have started under a shrunk budget.
            if (e.category() != ErrorCategory.OUT_OF_MEMORY) {
                throw e;
            }
        }
        if (deadlocksBroken(query) != before) {
            fail(Kind.WRONG, "a channel was allowed to overflow while the reader was not asking for rows");
        }
    }

    private static long deadlocksBroken(Query query) {
        return query.profile().exchanges().stream()
                .mapToLong(ExchangeProfile::deadlocks)
                .sum();
    }

    private void judge(Query query, @Nullable Throwable failure) {
        if (failure instanceof Surroundings.Hang) {
            fail(Kind.HANG, failure.getMessage() + "\n" + String.join("\n", query.describeWaits()));
            return;
        }
        String fault = trial.answer.faultIn(rows, failure == null);
        if (fault != null) {
            fail(Kind.WRONG, fault);
        } else if (failure != null) {
            judgeFailure(failure);
        } else if (surroundings.causedFailure()) {
            fail(Kind.WRONG, "an injected fault never reached the reader");
        } else if (surroundings.written() != calm.written()) {
            fail(Kind.WRONG, surroundings.written() + " rows were written instead of " + calm.written());
        }
    }

    private void judgeFailure(Throwable failure) {
        if (surroundings.explains(failure)) {
            fail(Kind.STOPPED, "");
        } else if ((memoryLimit < memoryFloor && Hazards.isOf(ErrorCategory.OUT_OF_MEMORY, failure))
                || (diskQuota != NO_LIMIT && Hazards.isOf(ErrorCategory.SPILL_FAILED, failure))) {
            fail(Kind.OVER_LIMIT, "");
        } else {
            fail(Kind.WRONG, "the reader got " + Hazards.traceOf(failure));
        }
    }

    /** The first thing that is not clean stands. */
    private void fail(Kind newKind, String newProblem) {
        if (kind.isClean()) {
            kind = newKind;
            problem = newProblem;
        }
    }
}
