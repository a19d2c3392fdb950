package dev.anabranch.bench.simulate;

import java.util.List;
import java.util.SplittableRandom;

/** The random choices of one run. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    long seed() {
        return random.nextLong();
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    /** A number from 1 to {@code most} whose every order of magnitude is equally likely. */
    int upTo(int most) {
        return (int) Math.pow(most + 1, random.nextDouble());
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
