package dev.anabranch.calcite.jdbc;

import dev.anabranch.Engine;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The engine of the connections that were given none. It runs from their first query until the last is closed. */
final class SharedEngine {
    private static final Set<Session> users = new HashSet<>();
    private static @Nullable Engine engine;

    private SharedEngine() {}

    static synchronized Engine use(Session user) {
        if (engine == null) {
            engine = Engine.builder().build();
        }
        users.add(user);
        return engine;
    }

    static synchronized void release(Session user) {
        if (users.remove(user) && users.isEmpty() && engine != null) {
            Engine last = engine;
            engine = null;
            last.close();
        }
    }
}
