package dev.anabranch.calcite;

import dev.anabranch.Engine;
import dev.anabranch.calcite.jdbc.SessionDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaUtils;
import org.apache.calcite.avatica.ConnectStringParser;
import org.apache.calcite.jdbc.CalciteConnection;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC driver for {@code jdbc:anabranch:}, which takes the properties and models of {@code jdbc:calcite:} and whose
 * connections are {@code CalciteConnection}s.
 *
 * <p>The property {@value #ENGINE} gives the host's own engine: the object itself, or the name of a static field as in
 * {@code com.example.Host#ENGINE}. Connections without it share one engine, which ends with the last of them.
 */
public final class AnabranchDriver extends org.apache.calcite.jdbc.Driver {
    public static final String ENGINE = "engine";

    static {
        new AnabranchDriver().register();
    }

    /** For {@link DriverManager}, which finds the driver by itself. */
    public AnabranchDriver() {}

    /** A connection whose queries run on the host's engine, which closing the connection leaves running. */
    public static CalciteConnection connect(Engine engine, Properties properties) throws SQLException {
        return SessionDriver.connect(SessionDriver.PREFIX, properties, engine);
    }

    @Override
    protected String getConnectStringPrefix() {
        return SessionDriver.PREFIX;
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties given) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        Properties properties = ConnectStringParser.parse(url.substring(SessionDriver.PREFIX.length()), given);
        return SessionDriver.connect(url, properties, engineOf(properties.remove(ENGINE)));
    }

    private static @Nullable Engine engineOf(@Nullable Object property) throws SQLException {
        try {
            return property instanceof String field
                    ? AvaticaUtils.instantiatePlugin(Engine.class, field)
                    : (Engine) property;
        } catch (RuntimeException e) {
            throw new SQLException(
                    "the property " + ENGINE
                            + " must be an Engine, or name a static field with one as Class#FIELD, and " + property
                            + " does not",
                    "08001",
                    e);
        }
    }
}
