package dev.anabranch.bench.harness;

import dev.anabranch.Engine;
import java.io.PrintStream;
import java.util.LinkedHashSet;
import java.util.Set;

/** Collects what went wrong in a command, each thing once, to be printed before its last line. */
public final class Checks {
    private final Set<String> problems = new LinkedHashSet<>();

    public void expect(Object what, Object expected, Object actual) {
        if (!expected.equals(actual)) {
            wrongAnswer(what, actual + " instead of " + expected);
        }
    }

    public void wrongAnswer(Object what, String how) {
        problems.add("WRONG ANSWER from " + what + ": " + how);
    }

    /** Prints the problems, among them whatever an idle engine still holds, and returns whether there was none. */
    public boolean report(Engine engine, PrintStream out) {
        if (engine.memoryInUse() != 0 || engine.diskInUse() != 0) {
            problems.add("LEAK of " + engine.memoryInUse() + " bytes of memory and " + engine.diskInUse() + " of disk");
        }
        problems.forEach(out::println);
        return problems.isEmpty();
    }
}
