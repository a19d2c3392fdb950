package dev.anabranch.calcite;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A user's functions, which Calcite's generated code calls. */
public final class Functions {
    static final Set<Thread> CALLERS = ConcurrentHashMap.newKeySet();

    private Functions() {}

    public static Integer twice(Integer value) {
        CALLERS.add(Thread.currentThread());
        return value == null ? null : value * 2;
    }
}
