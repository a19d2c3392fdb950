package dev.anabranch.join;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.key.Sieve;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.SharedWork;
import dev.anabranch.store.Address;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import org.agrona.BitUtil;

/** Finds, for a key, the head of a chain of stored rows. The probing lanes build it together and then only read it. */
abstract sealed class JoinIndex permits DenseIndex, HashedIndex {
    static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);

    /** One lane's use of the index. */
    interface Finder {
        /** Lists the rows that have a chain, with its head, and returns how many there are. All keys can match. */
        int find(Batch keys, int[] rows, int[] heads);
    }

    final RowStore store;
    final MemoryAccount memory;
    final int linkWord;

    JoinIndex(RowStore store, MemoryAccount memory) {
        this.store = store;
        this.memory = memory;
        linkWord = store.layout().width() - 1;
    }

    /** What has to be done before the first lookup. */
    abstract SharedWork building();

    abstract Finder newFinder();

    /** A test of the first key that is much cheaper than finding its chain, if the index has such a thing. */
    Optional<Sieve> newSieve() {
        return Optional.empty();
    }

    /** Whether a finder lists only rows that have the key, as do all in their chains unless keys are unique. */
    abstract boolean isExact();

    /** Whether no two rows have one key. A finder then lists the matching rows themselves, whose links mean nothing. */
    abstract boolean isUnique();

    abstract void close();

    /** The next row of a chain, or {@link Address#NONE}. */
    final int next(int address) {
        return (int) store.word(address, linkWord);
    }

    /** A phase with a task for each page of the store, which is given the addresses of its rows and their count. */
    final SharedWork.Phase eachPage(ObjIntConsumer<int[]> task) {
        return new SharedWork.Phase(store.pageCount(), page -> {
            int[] addresses =
                    new int[store.pages()[page].length / store.layout().width()];
            task.accept(addresses, store.list(Address.of(page, 0), page + 1, addresses, 0, addresses.length));
        });
    }

    /** The first key of each row, which is one word. */
    final long[] keysAt(int[] addresses, int count) {
        long[] keys = new long[count];
        store.readWords(addresses, 0, count, store.layout().word(0), keys, 0);
        return keys;
    }

    /** Words for at least this many entries, in a length that the pool can reuse. */
    final long[] takeWords(long count) {
        if (count > 1 << 30) {
            throw new QueryException(ErrorCategory.LIMIT_EXCEEDED, "a join's right input has too many rows to index");
        }
        return memory.takeWords(BitUtil.findNextPositivePowerOfTwo((int) Math.max(2, count)));
    }
}
