package dev.anabranch.loop;

import dev.anabranch.term.Accumulator;
import dev.anabranch.term.Term;

/** One value to fold into every row's group. */
public record Accumulation(Target target, Term value) {
    /** An accumulator, and the word of a group's row at which its state starts. */
    public record Target(Accumulator accumulator, int word) {}
}
