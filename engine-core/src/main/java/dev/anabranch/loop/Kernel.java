package dev.anabranch.loop;

import dev.anabranch.term.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * What one loop does with each row. Its terms are straight-line code: no constants, and nothing that only some rows
 * reach.
 */
record Kernel(Kind kind, List<Term> terms, List<Accumulation.Target> targets) {
    enum Kind {
        /** Lists the rows for which the term is true. */
        SELECT,
        /** Keeps those entries of such a list for whose rows the term is true. */
        REFINE,
        /** Lists a table's entries at the indexes that the term gives. */
        LOOKUP,
        /** Writes each term to an output. */
        PROJECT,
        /** Folds each term into its target in the row's group. */
        UPDATE,
        /** The same for groups that are all in one page, with sums so small that narrow values cannot make them carry. */
        UPDATE_FEW,
        /** The same for one such group, whose counts and sums are added up in variables. */
        UPDATE_ONE
    }

    /** The most distinct nodes in a loop, which keeps it well below the 8,000 bytes that HotSpot compiles. */
    static final int MAX_NODES = 48;

    /** Cuts a list into as few stretches as fit a loop each, or into single items if not {@code fused}. */
    static <T> List<List<T>> stretches(List<T> items, Function<T, Term> termOf, boolean fused) {
        List<List<T>> stretches = new ArrayList<>();
        Set<Term> nodes = new HashSet<>();
        int start = 0;
        for (int i = 0; i < items.size(); i++) {
            Term term = termOf.apply(items.get(i));
            term.forEachNode(nodes::add);
            if (i > start && (!fused || nodes.size() + i - start > MAX_NODES)) {
                stretches.add(items.subList(start, i));
                start = i;
                nodes.clear();
                term.forEachNode(nodes::add);
            }
        }
        if (start < items.size()) {
            stretches.add(items.subList(start, items.size()));
        }
        return stretches;
    }
}
