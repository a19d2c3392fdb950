package dev.anabranch.testing;

import dev.anabranch.sample.FormGenerator;
import dev.anabranch.sample.ValueGenerator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The modes that a check goes through, simple ones first, so that a failure names as little as it can. */
final class Modes {
    private static final int ONE_SPLIT = Integer.MAX_VALUE;

    /** Up to this many rows, every set of cuts is tried. */
    private static final int FEW_ROWS = 7;

    private Modes() {}

    /** Every way to cut a few rows into batches; for more, each single cut, and batches of each small size. */
    static List<Mode> cuts(int rowCount, Settings settings) {
        List<Mode> modes = new ArrayList<>();
        IntStream.rangeClosed(1, 3).forEach(size -> modes.add(Mode.PLAIN.cutEvery(size)));
        List<List<Integer>> cuts = rowCount > FEW_ROWS
                ? IntStream.range(1, rowCount).mapToObj(List::of).toList()
                : IntStream.range(1, 1 << Math.max(0, rowCount - 1))
                        .mapToObj(bits -> BitSet.valueOf(new long[] {2L * bits}).stream()
                                .boxed()
                                .toList())
                        .toList();
        for (List<Integer> rows : settings.sample(cuts)) {
            modes.add(Mode.PLAIN.and(
                    "input batches cut before the rows " + rows, mode -> mode.cutsBefore = rows::contains));
        }
        modes.add(Mode.PLAIN.batchRows(1));
        modes.add(Mode.PLAIN.batchRows(3));
        return modes;
    }

    static List<Mode> forms() {
        return Stream.of(FormGenerator.Style.values())
                .filter(form -> form != FormGenerator.Style.PLAIN)
                .map(form -> switch (form) {
                    case CONSTANT -> Mode.PLAIN.inForm(form).cutEvery(1);
                    case MIXED -> Mode.PLAIN.inForm(form).cutEvery(2);
                    default -> Mode.PLAIN.inForm(form);
                })
                .toList();
    }

    static List<Mode> arrivals(int inputCount) {
        List<Mode> modes = new ArrayList<>();
        modes.add(Mode.PLAIN.fed(Mode.Sequence.REVERSED));
        modes.add(Mode.PLAIN.fed(Mode.Sequence.SHUFFLED));
        IntStream.range(0, inputCount)
                .forEach(input -> modes.add(Mode.PLAIN
                        .inLanes(2, 2)
                        .and("input " + input + " arriving last", mode -> mode.lateInput = input)));
        return modes;
    }

    static List<Mode> lanes() {
        return List.of(
                Mode.PLAIN.inLanes(1, 2),
                Mode.PLAIN.inLanes(2, 1),
                Mode.PLAIN.inLanes(2, ONE_SPLIT),
                Mode.PLAIN.inLanes(2, 3).cutEvery(1).and("one lane far ahead", mode -> mode.switchesLaneOneIn = 20),
                Mode.PLAIN.inLanes(7, 1),
                Mode.PLAIN.inLanes(7, 3).and("waits cut short", mode -> mode.wakesEarly = true));
    }

    static List<Mode> spills() {
        return List.of(
                Mode.PLAIN.cutEvery(2).spilling(1),
                Mode.PLAIN.inLanes(2, 3).batchRows(2).spilling(1),
                Mode.PLAIN.inLanes(7, 2).spilling(1));
    }

    /** Inputs that are sorted or grouped by a column, so that a claim to keep that is put to the test. */
    static List<Mode> layouts(List<String> columns, Settings settings) {
        List<Mode> modes = new ArrayList<>();
        for (String column : columns) {
            modes.add(Mode.PLAIN.inLanes(2, 4).and("rows sorted by " + column, mode -> mode.sortColumn = column));
            modes.add(Mode.PLAIN.inLanes(7, 4).and("lanes by hash of " + column, mode -> mode.groupColumn = column));
        }
        return settings.sample(modes);
    }

    /** Several things at once, chosen at random. */
    static Mode mix(Random random) {
        ValueGenerator dice = new ValueGenerator(random);
        Mode mode = Mode.PLAIN
                .inLanes(dice.pick(List.of(1, 2, 2, 7)), 1 + random.nextInt(8))
                .cutEvery(1 + random.nextInt(6))
                .batchRows(dice.pick(List.of(1, 2, 5, 4096)))
                .inForm(FormGenerator.Style.MIXED)
                .fed(Mode.Sequence.SHUFFLED)
                .spilling(dice.pick(List.of(1, 4, 30)));
        int variant = random.nextInt(1_000_000);
        return mode.and("variant " + variant, mixed -> {
            mixed.variant = variant;
            mixed.isFused = random.nextInt(4) == 0;
            mixed.wakesEarly = random.nextBoolean();
            mixed.switchesLaneOneIn = dice.pick(List.of(1, 3, 20));
        });
    }

    /** The mode whose steps {@link #faults} go through. */
    static Mode beforeFaults() {
        return Mode.PLAIN.inLanes(2, 4).batchRows(3).spilling(4);
    }

    static List<Mode> faults(int stepCount, Settings settings) {
        List<Mode> modes = new ArrayList<>();
        for (int step : settings.sample(IntStream.range(0, stepCount).boxed().toList())) {
            modes.add(beforeFaults().and("a cancel at step " + step, mode -> mode.cancelStep = step));
            modes.add(beforeFaults().and("a failure at step " + step, mode -> mode.failStep = step));
        }
        return modes;
    }
}
