package dev.anabranch.loop;

import dev.anabranch.term.Casts;
import dev.anabranch.term.Term;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One place where a kernel runs. It keeps the loop that suited the last batch for as long as it suits, and only ever
 * widens: once it has met NULLs in an input or an overflow, later loops allow for them.
 */
final class LoopSite {
    private final Kernel kernel;
    private final int[] registers;
    private final Frame frame;
    private List<InputShape> shapes = List.of();
    private boolean wide;
    private @Nullable Loop loop;

    /** A site for terms whose inputs are the registers of a {@link Program}. */
    LoopSite(Kernel.Kind kind, List<Term> terms, List<Accumulation.Target> targets) {
        IntArrayList used = new IntArrayList();
        kernel = new Kernel(kind, generalise(terms, used), targets);
        registers = used.toIntArray();
        frame = new Frame(registers.length);
    }

    /** Renumbers inputs and forgets what code does not depend on, so that more queries share a loop. */
    private static List<Term> generalise(List<Term> terms, IntArrayList used) {
        List<Term> general = new ArrayList<>();
        for (Term term : terms) {
            Type type = switch (term.type().kind()) {
                case BOOLEAN, DOUBLE -> term.type();
                case VARCHAR, VARBINARY -> Type.VARBINARY;
                default -> term.type().isWide() ? Casts.unbounded(0) : Type.BIGINT;
            };
            if (term instanceof Term.Input input) {
                if (!used.containsInt(input.index())) {
                    used.addInt(input.index());
                }
                general.add(new Term.Input(used.indexOf(input.index()), type.isWide() ? Type.BIGINT : type, true));
            } else {
                general.add(term.with(generalise(term.operands(), used), type));
            }
        }
        return general;
    }

    Frame frame() {
        return frame;
    }

    void run(Vector[] registerFile, int count) {
        for (int i = 0; i < registers.length; i++) {
            frame.inputs[i] = registerFile[registers[i]];
        }
        frame.selected = 0;
        Loop current = loop;
        int reached = (current != null && shapesAccept() ? current : chooseLoop()).run(frame, 0, count);
        if (reached < count) {
            wide = true;
            if (chooseLoop().run(frame, reached, count) < count) {
                throw new IllegalStateException("a wide loop overflowed: " + kernel);
            }
        }
    }

    private boolean shapesAccept() {
        for (int i = 0; i < registers.length; i++) {
            if (!shapes.get(i).accepts(frame.inputs, i)) {
                return false;
            }
        }
        return true;
    }

    private Loop chooseLoop() {
        List<InputShape> chosen = new ArrayList<>();
        for (int i = 0; i < registers.length; i++) {
            chosen.add(InputShape.of(
                    frame.inputs, i, !shapes.isEmpty() && shapes.get(i).nullable()));
        }
        shapes = chosen;
        loop = LoopCache.loop(new LoopShape(kernel, chosen, wide));
        return loop;
    }
}
