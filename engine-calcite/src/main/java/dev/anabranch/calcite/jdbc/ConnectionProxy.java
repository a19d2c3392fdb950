package dev.anabranch.calcite.jdbc;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.jdbc.CalciteConnection;
import org.jspecify.annotations.Nullable;

/** A connection, whose statements and metadata lead back to it. */
final class ConnectionProxy extends JdbcProxy {
    private final Session session;

    private ConnectionProxy(CalciteConnection connection, Session session) {
        super(connection);
        this.session = session;
    }

    static CalciteConnection of(CalciteConnection connection, Session session) {
        return new ConnectionProxy(connection, session).proxy(CalciteConnection.class);
    }

    @Override
    @Nullable
    Object call(Object connection, Method method, Object[] arguments) throws Throwable {
        Object result = pass(method, arguments);
        if (result instanceof AvaticaStatement statement) {
            return StatementProxy.of(statement, (Connection) connection, session.executionOf(statement));
        } else if (result instanceof DatabaseMetaData) {
            return new JdbcProxy(result) {
                @Override
                @Nullable
                Object call(Object metadata, Method asked, Object[] given) throws Throwable {
                    return asked.getName().equals("getConnection") ? connection : pass(asked, given);
                }
            }.proxy(DatabaseMetaData.class);
        }
        return result;
    }
}
