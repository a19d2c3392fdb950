package dev.anabranch.calcite.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes calls on to one of Calcite's JDBC objects, and gives what they throw an SQLSTATE. */
abstract class JdbcProxy implements InvocationHandler {
    private final Object target;

    JdbcProxy(Object target) {
        this.target = target;
    }

    <T> T proxy(Class<T> main, Class<?>... more) {
        Class<?>[] all = Stream.concat(Stream.of(main), Stream.of(more)).toArray(Class<?>[]::new);
        return main.cast(Proxy.newProxyInstance(JdbcProxy.class.getClassLoader(), all, this));
    }

    @Override
    public final @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given) throws Throwable {
        Object[] arguments = given == null ? new Object[0] : given;
        try {
            return switch (method.getName()) {
                case "equals" -> isSame(arguments[0], proxy) || isSame(arguments[0], target);
                case "unwrap" -> ((Class<?>) arguments[0]).isInstance(proxy) ? proxy : pass(method, arguments);
                case "isWrapperFor" -> ((Class<?>) arguments[0]).isInstance(proxy) ? true : pass(method, arguments);
                default -> call(proxy, method, arguments);
            };
        } catch (SQLException | RuntimeException | ExceptionInInitializerError e) {
            throw List.of(method.getExceptionTypes()).contains(SQLException.class) ? SqlErrors.of(e) : e;
        }
    }

    @SuppressWarnings("ReferenceEquality") // JDBC objects have no other equality.
    private static boolean isSame(Object a, Object b) {
        return a == b;
    }

    abstract @Nullable Object call(Object proxy, Method method, Object[] arguments) throws Throwable;

    final @Nullable Object pass(Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
