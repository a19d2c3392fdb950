package dev.anabranch.bench.harness;

import java.util.List;
import java.util.SplittableRandom;

/** The random choices of one run. */
public final class Dice {
    private final SplittableRandom random;

    public Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    public long seed() {
        return random.nextLong();
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    public int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    /** A number from 1 to {@code most} whose every order of magnitude is equally likely. */
    public int upTo(int most) {
        return (int) Math.pow(most + 1, random.nextDouble());
    }

    public boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    /** Distinct choices in random order; fewer if there are not so many. */
    public <T> List<T> some(List<T> choices, int count) {
        return random.ints(0, Math.max(1, choices.size()))
                .distinct()
                .limit(Math.min(count, choices.size()))
                .mapToObj(choices::get)
                .toList();
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
