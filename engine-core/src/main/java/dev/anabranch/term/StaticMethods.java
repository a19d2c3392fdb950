package dev.anabranch.term;

import java.lang.reflect.Method;

/** Finds the methods that generated loops call. */
final class StaticMethods {
    private StaticMethods() {}

    static Method find(Class<?> owner, String name) {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                return method;
            }
        }
        throw new IllegalArgumentException(owner.getName() + " has no method " + name);
    }
}
