package dev.anabranch.calcite;

import static dev.anabranch.calcite.Shop.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.List;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.ViewTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What stock Calcite gets wrong is right, or refused, on either engine. {@code twice} and {@code nth_value} fall back. */
class CorrectionsTest {
    @RegisterExtension
    final Connections connections = new Connections();

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            sum(x) over (w rows 1 preceding)                                            ; 1 3 6 8
            sum(x) over v                                                               ; 1 3 6 8
            sum(x) over (w rows between 1 following and 1 following)                    ; 2 4 4 null
            sum(x) over (w rows between 1 preceding and 1 following exclude current row); 2 5 6 4
            count(distinct x) over (), sum(distinct x) over w, max(distinct x) over ()  ; 3|1|4 3|3|4 3|7|4 3|7|4
            avg(distinct x * 1.5) over (), sum(distinct x * 1e0) over v                 ; 3.5|1 3.5|3 3.5|6 3.5|4
            sum(distinct x * x) over w, sum(distinct x) over w                          ; 1|1 5|3 21|7 21|7
            sum(distinct x) filter (where x > 1) over w                                 ; null 2 6 6
            coalesce(max(x) filter (where x > 1) over w, -1), avg(x) filter (where x > 2) over w ; -1|null 2|null 4|4 4|4
            nth_value(x, 1) over w, min(x) filter (where x > 1) over w                  ; 1|null 1|2 1|2 1|2
            nth_value(x, 1) over (order by x desc range 1 preceding)                    ; 2 2 4 4
            nth_value(x, 1) over (order by date '2000-01-01' + x * interval '1' day range interval '1' day preceding) ; 1 1 4 4
            """)
    void windows(String values, String expected) throws SQLException {
        assertThat(rows(connections.ours(), windowed(values))).containsExactlyInAnyOrder(expected.split(" ", -1));
    }

    private static String windowed(String values) {
        return "select " + values
                + " from (values 1, 2, 4, 4) t(x) window w as (order by x), v as (w rows 1 preceding)";
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            stddev(distinct x) over w                                                       ; DISTINCT
            var_pop(distinct x) filter (where x > 0) over w                                 ; DISTINCT
            covar_pop(distinct x, x) over w                                                 ; DISTINCT
            listagg(distinct cast(x as varchar)) over w                                     ; DISTINCT
            count(*) over (order by date '2000-01-01' + x * interval '1' day range interval '1' month preceding) ; months
            """)
    void windowsThatNeitherEngineHasAreRefused(String values, String reason) throws SQLException {
        Connection ours = connections.ours();

        assertThatThrownBy(() -> rows(ours, windowed(values)))
                .isInstanceOf(SQLSyntaxErrorException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aPartOfARowCountsAsARowInACorrelatedLimit() throws SQLException {
        String sql = """
                select (select sum(y) from (select y from (values 1, 2, 4, 8, 16) u(y) where y >= x order by y limit 1.5 offset 0.5))
                from (values 1, 2) t(x)
                """;
        assertThat(rows(connections.ours(), sql)).containsExactlyInAnyOrder("6", "12");
    }

    @Test
    void aViewKeepsTheFrameOfANamedWindow() throws SQLException {
        CalciteConnection ours = connections.ours();
        SchemaPlus root = ours.getRootSchema();
        root.add("sliding", ViewTable.viewMacro(root, windowed("sum(x) over v"), List.of(), List.of("sliding"), false));

        assertThat(rows(ours, "select * from sliding")).containsExactlyInAnyOrder("1", "3", "6", "8");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select twice(id) + 2147483647 from shops",
                "select -9223372036854775807 - twice(id) from shops",
                "select cast(twice(id) as tinyint) * cast(100 as tinyint) from shops",
                "select -(twice(id) * 0 - 2147483647 - 1) from shops",
                "select abs(twice(id) * 0 - 2147483647 - 1) from shops",
                "select (twice(id) * 0 - 2147483647 - 1) / -1 from shops",
                "select id from shops where twice(id) * 1000000000 > 0",
                "select a.id from shops a left join shops b on twice(a.id + b.id) * 1000000000 > 0",
                "select sum(id + 9000000000000000000) over (), nth_value(id, 1) over () from shops"
            })
    void overflowOnCalcitesEngineIsAnError(String sql) throws SQLException {
        for (Connection connection : List.of(connections.ours(), connections.foreign())) {
            assertThatThrownBy(() -> rows(connection, sql))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("22003"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select id from shops where id < 2 and id * 2000000000 > 0",
                "select id from shops where id + 1 < 3 and id * 2000000000 > 0 and city <> ''",
                "select id >= 2 or id * 2000000000 > 0, case when id < 2 then id * 2000000000 > 0 else false end from shops",
                "select n + big, abs(n), -n, n / 2, cast(n as smallint) - cast(n as tinyint), ok and n + 1 > 0 from items"
            })
    void arithmeticThatFitsOrIsGuardedStillRuns(String sql) throws SQLException {
        Connections.assertSame(connections.foreign(), connections.stock(), sql);
    }

    @Test
    void anIntegerParameterIsNotCutOnCalcitesEngine() throws SQLException {
        Connection foreign = connections.foreign();
        try (PreparedStatement compare = foreign.prepareStatement("select city from shops where id = ?");
                PreparedStatement add = foreign.prepareStatement("select id + ? from shops")) {
            for (Object nearOne : List.of((1L << 32) + 1, 1.5)) {
                compare.setObject(1, nearOne);
                assertThat(rows(compare.executeQuery())).isEmpty();
            }
            compare.setInt(1, 1);
            assertThat(rows(compare.executeQuery())).containsExactly("Oslo");
            add.setLong(1, (1L << 32) + 1);
            assertThatThrownBy(() -> rows(add.executeQuery())).isInstanceOf(SQLDataException.class);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            select id, city, grouping(id, city), count(*), sum(id), bit_or(id) from shops where id < 0 group by cube(id, city) ; null|null|3|0|null|null
            select count(distinct id), count(distinct city), sum(rent), avg(id), bit_or(id) from shops where id < 0 ; 0|0|null|null|null
            select count(*), max(b) from (select bit_or(id) b from shops group by rollup(id)) ; 5|11
            """)
    void theTotalOfNoRowsHasItsRowOnCalcitesEngine(String sql, String expected) throws SQLException {
        assertThat(rows(connections.foreign(), sql)).containsExactly(expected);
    }

    @Test
    void havingTakesSeveralCorrelatedSubqueries() throws SQLException {
        assertThat(rows(connections.ours(), """
                select id, count(*) from shops a group by id
                having exists (select 1 from shops b where b.id > a.id) and count(*) > (select count(*) from shops c where c.id < a.id)""")).containsExactlyInAnyOrder("1|1", "2|2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ln(n) >= 0", "substring('abc' from 1 for n) = 'a'"})
    void aFunctionThatRefusesSomeValuesStaysBehindTheJoinThatGuardsIt(String condition) throws SQLException {
        Connection ours = connections.ours();

        assertThat(rows(ours, "select i.id from items i join shops s on n = s.id where city = 'Oslo' and " + condition))
                .containsExactlyInAnyOrderElementsOf(rows(ours, "select id from items where n = 1"));
    }
}
