package dev.anabranch.calcite.jdbc;

import java.lang.reflect.Method;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.Date;
import java.util.Set;

/**
 * Looks at a date or time on its way into a parameter. Avatica makes a bare number of it, after which days could be
 * taken for milliseconds, and a timestamp's microseconds are gone.
 */
final class TimeParameters {
    private static final int MICROS_PER_MILLI = 1000;
    private static final Set<Integer> TIMES = Set.of(Types.DATE, Types.TIME, Types.TIMESTAMP);

    private TimeParameters() {}

    /** Whether it takes an index, a value, and perhaps a calendar or the type to convert to. */
    static boolean isSetter(Method method) {
        return method.getDeclaringClass() == PreparedStatement.class
                && method.getName().startsWith("set");
    }

    /** The microseconds that a setter's value has beyond its milliseconds. */
    static int microsOf(Object[] arguments) {
        return arguments[1] instanceof Timestamp time
                ? time.toInstant().get(ChronoField.MICRO_OF_SECOND) % MICROS_PER_MILLI
                : 0;
    }

    /** Sets a date as the timestamp that is wanted, refuses any other mismatch, and otherwise answers false. */
    static boolean setIfUnlike(PreparedStatement statement, Object[] arguments) throws SQLException {
        if (!(arguments[1] instanceof Date value)) {
            return false;
        }
        int index = (Integer) arguments[0];
        Object third = arguments.length > 2 ? arguments[2] : null;
        int own = value instanceof java.sql.Date ? Types.DATE : value instanceof Time ? Types.TIME : Types.TIMESTAMP;
        int given = third instanceof Integer target ? target : own;
        int wanted = statement.getParameterMetaData().getParameterType(index);
        if (given == wanted || !TIMES.contains(given) || !TIMES.contains(wanted)) {
            return false;
        } else if (!(value instanceof java.sql.Date date) || wanted != Types.TIMESTAMP) {
            throw new SQLDataException(
                    "parameter " + index + " is a " + JDBCType.valueOf(wanted) + ", not a " + JDBCType.valueOf(given),
                    "22007");
        } else if (third instanceof Calendar calendar) {
            statement.setTimestamp(index, new Timestamp(date.getTime()), calendar);
        } else {
            statement.setTimestamp(index, new Timestamp(date.getTime()));
        }
        return true;
    }
}
