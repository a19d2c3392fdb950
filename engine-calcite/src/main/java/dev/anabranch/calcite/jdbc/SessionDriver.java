package dev.anabranch.calcite.jdbc;

import dev.anabranch.Engine;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Handler;
import org.apache.calcite.avatica.HandlerImpl;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalciteFactory;
import org.apache.calcite.jdbc.CalciteJdbc41Factory;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.jspecify.annotations.Nullable;

/** Calcite's driver for one connection, with that connection's session in each of its hooks. */
public final class SessionDriver extends org.apache.calcite.jdbc.Driver {
    public static final String PREFIX = "jdbc:anabranch:";

    private static final String SHOW_ALL_PLANS = "showAllPlans";

    /** Set after Calcite's constructor has made the hooks, which therefore read it only when they are called. */
    private final Session session;

    private SessionDriver(Session session) {
        this.session = session;
    }

    /** Connects with these properties, among which are those of the URL already. */
    public static CalciteConnection connect(String url, Properties properties, @Nullable Engine hostEngine)
            throws SQLException {
        SessionDriver driver = new SessionDriver(new Session(hostEngine));
        try {
            Properties own = (Properties) properties.clone();
            CalciteConnectionConfig config = new CalciteConnectionConfigImpl(own);
            RelDataTypeSystem hosts = config.typeSystem(RelDataTypeSystem.class, null);
            JavaTypeFactory types = hosts == null ? new ExactTypeFactory(config.conformance()) : null;
            CalciteFactory calcites = new CalciteJdbc41Factory();
            AvaticaConnection connection = calcites.newConnection(driver, driver.factory, url, own, null, types);
            driver.handler.onConnectionInit(connection);
            return ConnectionProxy.of((CalciteConnection) connection, driver.session);
        } catch (SQLException | RuntimeException e) {
            driver.session.close();
            throw new SQLException("cannot connect: " + e.getMessage(), "08001", e);
        }
    }

    @Override
    protected String getConnectStringPrefix() {
        return PREFIX;
    }

    @Override
    public CalcitePrepare createPrepare() {
        return new EnginePrepare(session);
    }

    @Override
    public Meta createMeta(AvaticaConnection connection) {
        session.setMeta(super.createMeta(connection));
        return session.meta();
    }

    @Override
    protected AvaticaFactory createFactory() {
        return new ResultFactory(super.createFactory(), () -> session);
    }

    @Override
    protected Handler createHandler() {
        Handler stock = super.createHandler();
        return new HandlerImpl() {
            @Override
            public void onConnectionInit(AvaticaConnection connection) throws SQLException {
                CalciteConnection calcite = (CalciteConnection) connection;
                boolean showsAllPlans =
                        Boolean.parseBoolean(calcite.getProperties().getProperty(SHOW_ALL_PLANS));
                calcite.getRootSchema().add(LiveViews.NAME, new LiveViews(session, showsAllPlans));
                stock.onConnectionInit(connection);
            }

            @Override
            public void onConnectionClose(AvaticaConnection connection) {
                session.close();
            }

            @Override
            public void onStatementClose(AvaticaStatement statement) {
                session.closed(statement);
            }
        };
    }
}
