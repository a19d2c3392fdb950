package dev.anabranch.calcite.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Properties;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaSpecificDatabaseMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.UnregisteredDriver;

/** Calcite's factory of JDBC objects, but for the result sets. */
final class ResultFactory implements AvaticaFactory {
    private final AvaticaFactory stock;
    private final Supplier<Session> session;

    ResultFactory(AvaticaFactory stock, Supplier<Session> session) {
        this.stock = stock;
        this.session = session;
    }

    @Override
    public AvaticaResultSet newResultSet(
            AvaticaStatement statement,
            QueryState state,
            Meta.Signature signature,
            TimeZone zone,
            Meta.Frame firstFrame)
            throws SQLException {
        AvaticaResultSet calcites = stock.newResultSet(statement, state, signature, zone, firstFrame);
        return new EngineResultSet(
                statement,
                signature,
                zone,
                firstFrame,
                calcites,
                session.get().executionOf(statement),
                session.get().meta());
    }

    @Override
    public int getJdbcMajorVersion() {
        return stock.getJdbcMajorVersion();
    }

    @Override
    public int getJdbcMinorVersion() {
        return stock.getJdbcMinorVersion();
    }

    @Override
    public AvaticaConnection newConnection(
            UnregisteredDriver driver, AvaticaFactory factory, String url, Properties info) throws SQLException {
        return stock.newConnection(driver, factory, url, info);
    }

    @Override
    public AvaticaStatement newStatement(
            AvaticaConnection connection, Meta.StatementHandle handle, int type, int concurrency, int holdability)
            throws SQLException {
        return stock.newStatement(connection, handle, type, concurrency, holdability);
    }

    @Override
    public AvaticaPreparedStatement newPreparedStatement(
            AvaticaConnection connection,
            Meta.StatementHandle handle,
            Meta.Signature signature,
            int type,
            int concurrency,
            int holdability)
            throws SQLException {
        return stock.newPreparedStatement(connection, handle, signature, type, concurrency, holdability);
    }

    @Override
    public AvaticaSpecificDatabaseMetaData newDatabaseMetaData(AvaticaConnection connection) {
        return stock.newDatabaseMetaData(connection);
    }

    @Override
    public ResultSetMetaData newResultSetMetaData(AvaticaStatement statement, Meta.Signature signature)
            throws SQLException {
        return stock.newResultSetMetaData(statement, signature);
    }
}
