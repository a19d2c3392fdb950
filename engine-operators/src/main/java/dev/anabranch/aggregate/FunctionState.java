package dev.anabranch.aggregate;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.function.AggregateFunction;
import dev.anabranch.store.Address;
import dev.anabranch.store.RowStore;
import dev.anabranch.term.Term;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;

/**
 * Runs an {@link AggregateFunction} on the columns of a group's row: one that says whether there has been a value, and
 * then the function's words. Immutable.
 */
record FunctionState(AggregateFunction function, Term value, int firstColumn, int words) {
    /** Folds each row's value into the group at its address. */
    void add(Vector values, int count, int[] addresses, RowStore groups) {
        long[][] pages = groups.pages();
        int first = groups.layout().word(firstColumn);
        boolean mayHaveNulls = values.mayHaveNulls();
        long[] onlyPage = groups.pageCount() == 1 ? pages[0] : null;
        for (int row = 0; row < count; row++) {
            if (!mayHaveNulls || !values.isNull(row)) {
                long[] page = onlyPage != null ? onlyPage : pages[Address.page(addresses[row])];
                int flag = Address.word(addresses[row]) + first;
                if (page[flag] == 0) {
                    page[flag] = 1;
                    function.start(page, flag + 1);
                }
                function.add(page, flag + 1, values, row);
            }
        }
    }

    /** Folds each partial group into the group at its address. */
    void merge(Batch partial, int[] addresses, RowStore groups) {
        long[][] pages = groups.pages();
        int first = groups.layout().word(firstColumn);
        long[] other = new long[words];
        for (int row = 0; row < partial.rowCount(); row++) {
            if (read(partial, row, other)) {
                long[] page = pages[Address.page(addresses[row])];
                int flag = Address.word(addresses[row]) + first;
                if (page[flag] == 0) {
                    page[flag] = 1;
                    System.arraycopy(other, 0, page, flag + 1, words);
                } else {
                    function.merge(page, flag + 1, other);
                }
            }
        }
    }

    /** The result of each group, held in a buffer of the function's result type. */
    Vector finish(Batch groups, VectorBuffer results) {
        results.clear();
        long[] state = new long[words];
        for (int row = 0; row < groups.rowCount(); row++) {
            if (read(groups, row, state)) {
                function.finish(state, results);
            } else {
                results.appendNull();
            }
            if (results.size() != row + 1) {
                throw new QueryException(
                        ErrorCategory.BROKEN_CONTRACT,
                        function.name() + " gave " + (results.size() - row) + " results for one group");
            }
        }
        return results.vector();
    }

    /** Copies a row's state, unless it has had no value. */
    private boolean read(Batch groups, int row, long[] state) {
        if (groups.column(firstColumn).getLong(row) == 0) {
            return false;
        }
        for (int i = 0; i < words; i++) {
            state[i] = groups.column(firstColumn + 1 + i).getLong(row);
        }
        return true;
    }
}
