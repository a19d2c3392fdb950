package dev.anabranch.loop;

import dev.anabranch.term.Term;
import dev.anabranch.term.VectorFunction;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A list of steps that fill <em>registers</em>, each holding one vector. Adding a term cuts it into straight-line code
 * for a caller's loop, and steps for the rest: what only some rows reach, what a dictionary can answer,
 * functions of whole vectors, and, unless
 * the program is fused, every single operation.
 */
final class Program {
    /** A straight-line term above this size is computed by a loop of its own. */
    private static final int MAX_TERM_NODES = Kernel.MAX_NODES / 2;

    private interface Step {
        void run(Batch batch);
    }

    private final Workspace workspace;
    private final boolean fused;
    private final boolean shortcuts;
    private final List<Step> steps = new ArrayList<>();
    private final Map<Term, Term> lowered = new HashMap<>();
    private final Map<Term, Term.Input> stored = new HashMap<>();
    private Vector[] registers = new Vector[8];
    private int registerCount;

    /** {@code shortcuts} allows folding constants and answering from dictionaries, which themselves run without. */
    Program(Workspace workspace, boolean fused, boolean shortcuts) {
        this.workspace = workspace;
        this.fused = fused;
        this.shortcuts = shortcuts;
    }

    /** Runs the steps and returns the registers. */
    Vector[] run(Batch batch) {
        for (Step step : steps) {
            step.run(batch);
        }
        return registers;
    }

    /** The registers that will hold the values of these terms. */
    int[] compute(List<Term> terms) {
        List<Term> straight = terms.stream().map(this::lower).toList();
        store(straight);
        return straight.stream().mapToInt(term -> inRegister(term).index()).toArray();
    }

    /** Straight-line code over registers that gives the term's value to a loop. */
    Term operand(Term term) {
        Term straight = lower(term);
        if (!fused) {
            return term instanceof Term.Input && !term.type().isBytes()
                    ? widened((Term.Input) straight)
                    : inRegister(straight);
        }
        return straight instanceof Term.Apply apply && apply.routine().isLongChain() ? inRegister(straight) : straight;
    }

    /** Straight-line code over registers, of a single operation unless the program is fused. */
    Term lower(Term root) {
        // Operands are lowered first from a stack of terms, so that a deep term takes no more of the thread's stack.
        Deque<Term> pending = new ArrayDeque<>(List.of(root));
        Set<Term> awaitingOperands = new HashSet<>();
        while (!lowered.containsKey(root)) {
            Term term = pending.element();
            if (lowered.containsKey(term)) {
                pending.pop();
            } else if (awaitingOperands.add(term)) {
                lowerWhole(term).ifPresentOrElse(straight -> lowered.put(term, straight), () -> {
                    for (int i = term.operands().size() - 1; i >= 0; i--) {
                        pending.push(term.operands().get(i));
                    }
                });
            } else {
                lowered.put(term, term instanceof Term.Bulk bulk ? inBulk(bulk) : inLoop(term));
            }
        }
        return Objects.requireNonNull(lowered.get(root));
    }

    /** A register for a term whose operands, if it has any, are not this program's to compute. */
    private Optional<Term> lowerWhole(Term term) {
        if (term instanceof Term.Input input) {
            return Optional.of(fill(term, batch -> batch.column(input.index())));
        } else if (term instanceof Term.Constant constant) {
            return Optional.of(preset(VectorBuffer.constant(constant.type(), constant.value()), term));
        } else if (term instanceof Term.Unknown parameter) {
            throw parameter.unbound();
        }
        Optional<Term> shortcut = shortcuts ? shortcut(term) : Optional.empty();
        return shortcut.isEmpty() && Branches.areNeededFor(term)
                ? Optional.of(fill(term, new Branches((Term.Special) term, workspace, shortcuts)::evaluate))
                : shortcut;
    }

    private Term inLoop(Term term) {
        return bounded(term.with(term.operands().stream().map(this::operand).toList(), term.type()));
    }

    private Term inBulk(Term.Bulk term) {
        int[] operands = compute(term.operands());
        Vector[] arguments = new Vector[operands.length];
        VectorFunction.Evaluator evaluator = term.function().newEvaluator();
        return fill(term, batch -> {
            for (int i = 0; i < operands.length; i++) {
                arguments[i] = registers[operands[i]];
            }
            VectorBuffer result = workspace.borrow(term.type());
            evaluator.evaluate(arguments, batch.rowCount(), result);
            return result.vector();
        });
    }

    /** Moves operands into registers if the term is too large for one loop. */
    private Term bounded(Term straight) {
        return straight.size() <= MAX_TERM_NODES
                ? straight
                : straight.with(
                        straight.operands().stream().<Term>map(this::inRegister).toList(), straight.type());
    }

    private Optional<Term> shortcut(Term term) {
        return fold(term)
                .map(value -> preset(value, term))
                .or(() -> PerEntry.of(term, workspace).map(perEntry -> fill(term, perEntry::evaluate)));
    }

    /** The value of a term, if it has no inputs. One that fails is left to fail for the rows that reach it. */
    static Optional<Vector> fold(Term term) {
        if (term instanceof Term.Constant constant) {
            return Optional.of(VectorBuffer.constant(constant.type(), constant.value()));
        } else if (!term.isConstant()) {
            return Optional.empty();
        }
        try {
            Projection once = new Projection(List.of(term), new Workspace(Long.MAX_VALUE), false);
            VectorBuffer value = new VectorBuffer(term.type());
            value.append(once.evaluate(Batch.of(1)).column(0), 0);
            return Optional.of(value.firstAsConstant());
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }

    /** A copy of a column as flat words, so that the few loops for that one form serve all queries. */
    private Term widened(Term.Input column) {
        return stored.computeIfAbsent(
                column,
                _ -> fill(column, batch -> {
                    Vector vector = registers[column.index()];
                    if (vector.isFlat() && vector.storage().form() == Form.INT64) {
                        return vector;
                    }
                    VectorBuffer words = workspace.borrow(vector.type());
                    words.append(vector, null, 0, batch.rowCount());
                    return words.vector();
                }));
    }

    private Term.Input inRegister(Term straight) {
        if (straight instanceof Term.Input register) {
            return register;
        }
        store(List.of(straight));
        return Objects.requireNonNull(stored.get(straight));
    }

    private void store(List<Term> straight) {
        List<Term> pending = straight.stream()
                .filter(term -> !(term instanceof Term.Input) && !stored.containsKey(term))
                .distinct()
                .toList();
        for (List<Term> terms : Kernel.stretches(pending, term -> term, fused)) {
            int first = registerCount;
            terms.forEach(term -> stored.put(term, newRegister(term)));
            LoopSite site = new LoopSite(Kernel.Kind.PROJECT, terms, List.of());
            VectorBuffer[] outputs = new VectorBuffer[terms.size()];
            site.frame().outputs = outputs;
            steps.add(batch -> {
                for (int i = 0; i < outputs.length; i++) {
                    outputs[i] = workspace.borrow(terms.get(i).type());
                    outputs[i].extend(batch.rowCount());
                }
                site.run(registers, batch.rowCount());
                for (int i = 0; i < outputs.length; i++) {
                    registers[first + i] = outputs[i].vector();
                }
            });
        }
    }

    private Term preset(Vector constant, Term term) {
        Term.Input register = newRegister(term);
        registers[register.index()] = constant;
        return register;
    }

    private Term.Input fill(Term term, Function<Batch, Vector> source) {
        Term.Input register = newRegister(term);
        steps.add(batch -> registers[register.index()] = source.apply(batch));
        return register;
    }

    private Term.Input newRegister(Term term) {
        if (registerCount == registers.length) {
            registers = Arrays.copyOf(registers, 2 * registerCount);
        }
        return new Term.Input(registerCount++, term.type(), true);
    }
}
