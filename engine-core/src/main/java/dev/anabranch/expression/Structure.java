package dev.anabranch.expression;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Equality and hash codes of expressions with operands. They do not recurse, which would take several frames a level. */
final class Structure {
    private Structure() {}

    static boolean equal(Expression expression, @Nullable Object other) {
        if (!(other instanceof Expression that)) {
            return false;
        }
        Deque<Expression> ours = new ArrayDeque<>(List.of(expression));
        Deque<Expression> theirs = new ArrayDeque<>(List.of(that));
        while (!ours.isEmpty()) {
            Expression our = ours.remove();
            Expression their = theirs.remove();
            if (our.getClass() != their.getClass() || !label(our).equals(label(their))) {
                return false;
            }
            ours.addAll(our.operands());
            theirs.addAll(their.operands());
            if (ours.size() != theirs.size()) {
                return false;
            }
        }
        return true;
    }

    static int hash(Expression expression) {
        int hash = 0;
        Deque<Expression> pending = new ArrayDeque<>(List.of(expression));
        while (!pending.isEmpty()) {
            Expression next = pending.remove();
            hash = 31 * hash + label(next).hashCode();
            pending.addAll(next.operands());
        }
        return hash;
    }

    /** What tells a node from others of its class, its operands aside. */
    private static Object label(Expression node) {
        if (node instanceof Call call) {
            return call.operation();
        } else if (node instanceof Cast cast) {
            return cast.type();
        }
        return node instanceof HostCall call ? call.function() : node;
    }
}
