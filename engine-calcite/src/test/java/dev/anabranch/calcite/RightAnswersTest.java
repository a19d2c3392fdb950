package dev.anabranch.calcite;

import static dev.anabranch.calcite.Shop.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where stock Calcite's answer is wrong, and so is no reference. */
class RightAnswersTest {
    @RegisterExtension
    final Connections connections = new Connections();

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            select sum(x), avg(x) from (values 2147483647, 2147483646) t(x)                  ; 4294967293|2147483646.5
            select sum(x), avg(x), listagg('') from (values 2147483647, 2147483646) t(x)     ; 4294967293|2147483646.5|,
            select avg(x), var_pop(x) from (values 0.1, 0.2) t(x)                            ; 0.15|0.0025
            select sum(x) = avg(x) * 2.001, coalesce(avg(x), sum(x)) from (values 0.1, 0.2) t(x) ; false|0.15
            select cast(x * x as varchar) from (values 12345678901234.5) t(x)                ; 152415787532386691205623990.25
            select x / 3 * 1000000000 from (values 0.000000001) t(x)                         ; 0.33333
            select id, count(*) from shops where id < 0 group by rollup(id)                  ; null|0
            select max(c) from (select count(*) over (order by d range interval '1' day preceding) c from (values date '2000-01-01', date '2000-01-02', date '2000-01-04') t(d)) ; 2
            select sum(c) from (select min(x) over (order by x desc range between current row and 1 following) c from (values 1, 2, 4) t(x)) ; 6
            """)
    void theDriverGivesTheRightOne(String sql, String expected) throws SQLException {
        assertThat(rows(connections.ours(), sql)).containsExactly(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", listagg(city)"})
    void aSumPastBigintFailsOnEitherEngine(String more) throws SQLException {
        Connection ours = connections.ours();

        assertThatThrownBy(() -> rows(ours, "select sum(id + 9000000000000000000)" + more + " from shops"))
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("22003"));
    }

    @Test
    void aParameterIsNotCutToTheLengthOfWhatItIsComparedWith() throws SQLException {
        try (PreparedStatement statement =
                connections.ours().prepareStatement("select count(*) from shops where cast(city as varchar(4)) = ?")) {
            statement.setString(1, "Oslofjord");

            assertThat(rows(statement.executeQuery())).containsExactly("0");
        }
    }

    @Test
    void aHostsOwnTypeSystemIsKept() throws SQLException {
        Properties properties = Shop.properties();
        properties.setProperty("typeSystem", RelDataTypeSystem.class.getName() + "#DEFAULT");
        try (Connection ours = AnabranchDriver.connect(connections.engine, properties)) {
            assertThat(rows(ours, "select avg(x) from (values 1, 2) t(x)")).containsExactly("1");
            assertThatThrownBy(() -> rows(ours, "select sum(x) from (values 2147483647, 1) t(x)"))
                    .isInstanceOf(SQLDataException.class);
        }
    }
}
