package dev.anabranch.bench.simulate;

import static dev.anabranch.expression.Expressions.coalesce;
import static dev.anabranch.expression.Expressions.col;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.bench.random.WatchedSource;
import dev.anabranch.bench.simulate.Twins.Spread;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.expression.Expression;
import dev.anabranch.function.Aggregates;
import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.function.WindowFunctions;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** Makes random plans of several exchanges whose answers do not depend on the schedule. */
final class RandomPlans {
    static final int MOST_LANES = 4;

    private static final List<SortKey> BY_KEY = List.of(SortKey.asc("k"));
    private static final JoinKeys ON_KEY = JoinKeys.on("k", "k");
    private static final int MOST_JOINED_ROWS = 400;

    private final Dice dice;
    private final Schema schema;
    private final Surroundings ofParallel;
    private final Surroundings ofSerial;

    RandomPlans(Dice dice, Surroundings ofParallel, Surroundings ofSerial) {
        this.dice = dice;
        this.ofParallel = ofParallel;
        this.ofSerial = ofSerial;
        schema = Table.randomSchema(dice);
    }

    Twins next() {
        Twins plan = grow(scan(Table.skewed(dice, schema, declaredOrder())), dice.between(1, 5));
        return switch (dice.below(12)) {
            case 0 -> plan;
            case 1 ->
                attempt(
                        plan,
                        input -> input.both(each ->
                                        each.aggregate(Aggregates.count().as("v")))
                                .promising(Spread.ONE_LANE, List.of(), true));
            default -> attempt(plan, input -> exchange(input, Exchange.gather()));
        };
    }

    private List<SortKey> declaredOrder() {
        return dice.oneIn(4) ? List.of() : dice.oneIn(2) ? BY_KEY : keys(dice.between(1, 3));
    }

    private Twins scan(Table table) {
        return new Twins(
                Plan.scan(new WatchedSource(table, ofParallel.hazards())),
                Plan.scan(table),
                Spread.WHOLE_SPLITS,
                table.order(),
                true,
                table.rows(),
                table.mostPerKey());
    }

    private Twins grow(Twins start, int steps) {
        Twins plan = start;
        for (int i = 0; i < steps; i++) {
            plan = attempt(plan, input -> step(input, steps / 2));
        }
        return plan;
    }

    /** Takes a step, unless the planner refuses it: lane counts that differ, a writer used twice and the like. */
    private static Twins attempt(Twins plan, UnaryOperator<Twins> step) {
        try {
            Twins next = step.apply(plan);
            next.parallel().explain();
            return next;
        } catch (QueryException e) {
            if (e.category() != ErrorCategory.INVALID_PLAN) {
                throw e;
            }
            return plan;
        }
    }

    private Twins step(Twins input, int stepsOfOtherInput) {
        return switch (dice.below(24)) {
            case 0 -> filter(input);
            case 1 -> costly(input);
            case 2 ->
                input.each(
                        plan -> plan.apply(PassThrough.writingTo(ofParallel)),
                        plan -> plan.apply(PassThrough.writingTo(ofSerial)));
            case 3 -> aggregate(input);
            case 4 -> orderBy(input, keys(dice.between(1, 3)));
            case 5 -> limit(input);
            case 6 -> sortByRanges(input);
            case 7 -> hashJoin(input, otherInput(input, stepsOfOtherInput));
            case 12 -> window(input);
            case 13 -> numbering(input);
            case 14, 15 -> outerJoin(input, otherInput(input, stepsOfOtherInput));
            case 8, 9, 10, 11 -> mergeJoin(input, otherInput(input, stepsOfOtherInput));
            default -> exchange(input, routing(lanes()));
        };
    }

    private int lanes() {
        return dice.oneIn(8) ? dice.below(2) : dice.between(2, MOST_LANES);
    }

    private List<SortKey> keys(int count) {
        List<String> unused = new ArrayList<>(schema.names());
        List<SortKey> keys = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String column = unused.remove(dice.oneIn(2) ? 0 : dice.below(unused.size()));
            keys.add(new SortKey(column, dice.oneIn(2), dice.oneIn(2)));
        }
        return keys;
    }

    private Exchange routing(int lanes) {
        return switch (dice.below(7)) {
            case 0 -> Exchange.demand(lanes);
            case 1 -> Exchange.roundRobin(lanes);
            case 2, 3 -> range(lanes, keys(dice.between(1, 2)));
            default ->
                Exchange.hash(lanes, SortKey.columnsOf(keys(dice.between(1, 2))).toArray(String[]::new));
        };
    }

    private Exchange range(int lanes, List<SortKey> keys) {
        Exchange range = lanes == Exchange.ANY_LANES || dice.oneIn(2)
                ? Exchange.range(lanes, keys.toArray(SortKey[]::new))
                : Exchange.range(keys, Table.bounds(dice, schema, keys, lanes - 1));
        return dice.oneIn(2) ? range.splittingHotValues() : range;
    }

    /** The input through a routing, with any arrival that it allows. */
    private Twins exchange(Twins input, Exchange routing) {
        if (input.spread() != Spread.ANYWHERE && dice.oneIn(input.spread() == Spread.WHOLE_SPLITS ? 2 : 3)) {
            return input.through(routing.inSourceOrder());
        } else if (dice.oneIn(3)) {
            return input.through(dice.oneIn(2) ? routing : routing.laneByLane());
        }
        List<SortKey> keys = input.order().isEmpty() || dice.oneIn(6)
                ? keys(dice.between(1, 3))
                : input.order().subList(0, dice.between(1, input.order().size()));
        return input.sortedBy(keys).through(routing.merging(keys));
    }

    private Twins filter(Twins input) {
        Expression condition =
                dice.oneIn(2) ? col("v").lt(7919L * dice.upTo(160)) : col("v").gt(7919L * dice.upTo(160));
        return input.both(plan -> plan.filter(condition));
    }

    /** The planner may deal out the input of a costly operator, and restores its order only if it was in one lane. */
    private static Twins costly(Twins input) {
        Twins output = input.both(plan -> plan.apply(PassThrough.costly()));
        return input.isInOneLane() ? output : output.promising(Spread.ANYWHERE, List.of(), false);
    }

    private static Twins aggregate(Twins input) {
        return input.both(plan -> plan.groupBy("k")
                        .aggregate(
                                Aggregates.max("j").as("j"), Aggregates.count().as("v")))
                .promising(Spread.ANYWHERE, List.of(), false)
                .sized(Math.min(input.rows(), Table.MOST_KEYS), 1);
    }

    /** The function's value replaces {@code v}. Rows that tie get the same. */
    private Twins window(Twins input) {
        Window window = (dice.oneIn(3) ? Window.partitionBy() : Window.partitionBy("k"))
                .orderBy(keys(dice.between(1, 2)).toArray(SortKey[]::new));
        WindowFunction function = dice.pick(List.of(
                WindowFunctions.rank(), WindowFunctions.denseRank(), WindowFunctions.windowed(Aggregates.sum("v"))));
        return input.both(plan -> withNewNumber(plan.window(window, function.as("w"))))
                .promising(Spread.ANYWHERE, List.of(), false);
    }

    /** Numbers rows as they come if that is a certain sequence, and otherwise in an order of all columns. */
    private Twins numbering(Twins input) {
        Twins sequence = input.keepsSequence() && input.spread() == Spread.WHOLE_SPLITS && dice.oneIn(2)
                ? input.through(Exchange.gather().inSourceOrder())
                : input.keepsSequence() && input.isInOneLane() ? input : orderBy(input, keys(schema.size()));
        return sequence.both(plan -> withNewNumber(plan.numberRows("w")))
                .promising(Spread.ONE_LANE, orderWithoutNumber(sequence), true);
    }

    private static Plan withNewNumber(Plan plan) {
        return plan.select(col("k"), col("j"), col("w").as("v"));
    }

    private static List<SortKey> orderWithoutNumber(Twins input) {
        return input.order().stream()
                .takeWhile(key -> !key.column().equals("v"))
                .toList();
    }

    /** Rows that tie in every column are the same, so an order of all columns fixes the sequence. */
    private Twins orderBy(Twins input, List<SortKey> keys) {
        return input.both(plan -> plan.orderBy(keys.toArray(SortKey[]::new)))
                .promising(Spread.ONE_LANE, keys, keys.size() == schema.size());
    }

    private Twins limit(Twins input) {
        Twins sequence = !input.keepsSequence()
                ? orderBy(input, keys(schema.size()))
                : input.isInOneLane() ? input : input.through(Exchange.gather().inSourceOrder());
        int offset = dice.oneIn(2) ? 0 : dice.upTo(30);
        int count = dice.upTo(100) - 1;
        return sequence.both(plan -> (offset == 0 ? plan : plan.offset(offset)).limit(count))
                .sized(Math.min(count, input.rows()), input.mostPerKey());
    }

    /** Lower lanes get earlier ranges, so reading them one after another gives one order. */
    private Twins sortByRanges(Twins input) {
        List<SortKey> keys = keys(dice.between(1, 2));
        return exchange(input, range(lanes(), keys))
                .sortedBy(keys)
                .through(Exchange.gather().laneByLane())
                .promising(Spread.ONE_LANE, keys, false);
    }

    /** Another table or the same sub-plan again, such that a join to it stays small. */
    private Twins otherInput(Twins left, int steps) {
        Twins right = switch (dice.below(4)) {
            case 0 -> grow(left, dice.below(2));
            case 1 -> grow(scan(Table.skewed(dice, schema, declaredOrder())), steps);
            default -> grow(scan(Table.dimension(dice, schema, declaredOrder())), steps);
        };
        return joinedRows(left, right) <= MOST_JOINED_ROWS ? right : aggregate(right);
    }

    private static int joinedRows(Twins left, Twins right) {
        return Math.min(left.rows() * right.mostPerKey(), right.rows() * left.mostPerKey());
    }

    private static Twins hashJoin(Twins left, Twins right) {
        return join(left, right, (probe, build) -> probe.join(build, ON_KEY))
                .promising(left.spread(), orderWithoutNumber(left), false);
    }

    private Twins outerJoin(Twins left, Twins right) {
        JoinKeys on = dice.pick(List.of(ON_KEY, ON_KEY.byMerge(), ON_KEY.partitioned()));
        BinaryOperator<Plan> method = dice.pick(
                List.of((a, b) -> a.leftJoin(b, on), (a, b) -> a.rightJoin(b, on), (a, b) -> a.fullJoin(b, on)));
        Twins pairs = join(left, right, method);
        return pairs.promising(Spread.ANYWHERE, List.of(), false)
                .sized(
                        pairs.rows() + left.rows() + right.rows(),
                        pairs.mostPerKey() + left.mostPerKey() + right.mostPerKey());
    }

    /** With the exchanges left to the planner, or both sides hashed by the host, or the right side broadcast. */
    private Twins mergeJoin(Twins left, Twins right) {
        int lanes = dice.between(2, MOST_LANES);
        Exchange hash = Exchange.hash(lanes, "k");
        return switch (dice.below(4)) {
            case 0 -> mergeJoinAsPlaced(left, right);
            case 1 -> mergeJoinAsPlaced(inKeyOrder(left, routing(lanes)), inKeyOrder(right, Exchange.broadcast(lanes)));
            default -> mergeJoinAsPlaced(inKeyOrder(left, hash), inKeyOrder(right, hash));
        };
    }

    /** Mostly merged by the join's key; otherwise the planner has to sort after the exchange. */
    private Twins inKeyOrder(Twins input, Exchange routing) {
        return dice.oneIn(3) ? exchange(input, routing) : input.sortedBy(BY_KEY).through(routing.merging(BY_KEY));
    }

    private static Twins mergeJoinAsPlaced(Twins left, Twins right) {
        BinaryOperator<Plan> byMerge = (a, b) -> a.mergeJoin(b, ON_KEY);
        if (!left.isInOneLane() || !right.isInOneLane()) {
            return join(left, right, byMerge).promising(Spread.ANYWHERE, BY_KEY, false);
        }
        // An ordered input is one stream only to what asks for one, which a join does not.
        return join(left.through(Exchange.gather()), right.through(Exchange.gather()), byMerge)
                .promising(Spread.ONE_LANE, BY_KEY, false);
    }

    private static Twins join(Twins left, Twins right, BinaryOperator<Plan> method) {
        BinaryOperator<Plan> joined = (a, b) -> method.apply(a, b.select(col("k"), col("v").as("w")))
                .select(
                        col("k"),
                        col("j"),
                        coalesce(col("v"), 1).plus(coalesce(col("w"), 2)).as("v"));
        return left.each(plan -> joined.apply(plan, right.parallel()), plan -> joined.apply(plan, right.serial()))
                .sized(joinedRows(left, right), left.mostPerKey() * right.mostPerKey());
    }
}
