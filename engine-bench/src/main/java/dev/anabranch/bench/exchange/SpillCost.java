package dev.anabranch.bench.exchange;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.Answers;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.bench.skew.ForcedShapes;
import dev.anabranch.bench.skew.SkewData;
import dev.anabranch.profile.ExchangeProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.vector.Row;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/**
 * What breaking deadlocks costs the plans that are forced into them.
 *
 * @param ratio the worst time with worktables over that with channels that never fill
 * @param stallP99Micros the worst exchange's 99th percentile of stalls, in the median run of the worse plan
 */
record SpillCost(double ratio, double stallP99Micros) {
    private static final int ROUNDS = 15;

    static SpillCost measure(Engine engine, SkewData data, int peerThreads, PrintStream out, Checks checks)
            throws Exception {
        QueryOptions spilling = ForcedShapes.withoutAllowance(engine.options());
        QueryOptions roomy = spilling.withChannelDepth(Integer.MAX_VALUE);
        double ratio = 0;
        double stall = 0;
        out.printf(
                "%n%-16s %12s %12s %12s %10s %10s %14s%n",
                "median ms", "worktables", "allowance", "never full", "pages", "deadlocks", "stall p99 us");
        for (Supplier<Workload> shape : ForcedShapes.all(data).values()) {
            Workload workload = shape.get();
            Set<List<Row>> answers = new HashSet<>();
            List<QueryProfile> profiles = new ArrayList<>();
            double[] millis = Timing.medians(
                    ROUNDS,
                    () -> {
                        try (Query query = engine.start(workload.plan(), spilling)) {
                            answers.add(query.toList());
                            profiles.add(query.profile());
                        }
                    },
                    () -> answers.add(workload.run(engine, engine.options())),
                    () -> answers.add(workload.run(engine, roomy)));
            List<QueryProfile> timed = profiles.subList(profiles.size() - ROUNDS, profiles.size());
            double p99 = median(
                    timed,
                    profile -> figures(profile, exchange -> exchange.stallP99().toNanos() / 1000)
                            .max()
                            .orElseThrow());
            out.printf(
                    Locale.ROOT,
                    "%-16s %12.1f %12.1f %12.1f %10.0f %10.0f %14.0f%n",
                    workload.name(),
                    millis[0],
                    millis[1],
                    millis[2],
                    median(timed, QueryProfile::spilledPages),
                    median(
                            timed,
                            profile ->
                                    figures(profile, ExchangeProfile::deadlocks).sum()),
                    p99);
            ratio = Math.max(ratio, millis[0] / millis[2]);
            stall = Math.max(stall, p99);
            try (DuckDb peer = new DuckDb(peerThreads)) {
                Answers.check(workload, answers, peer.answer(workload), checks);
            }
        }
        return new SpillCost(ratio, stall);
    }

    private static LongStream figures(QueryProfile profile, ToLongFunction<ExchangeProfile> figure) {
        return profile.exchanges().stream().mapToLong(figure);
    }

    private static double median(List<QueryProfile> profiles, ToLongFunction<QueryProfile> figure) {
        return Timing.percentile(
                profiles.stream().mapToLong(figure).asDoubleStream().toArray(), 0.5);
    }
}
