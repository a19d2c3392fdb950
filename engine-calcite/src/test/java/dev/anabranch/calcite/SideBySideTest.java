package dev.anabranch.calcite;

import static dev.anabranch.calcite.Connections.assertSame;
import static dev.anabranch.calcite.Shop.explain;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same statements under the driver and under stock Calcite give the same rows and types. */
class SideBySideTest {
    @RegisterExtension
    final Connections connections = new Connections();

    @ParameterizedTest
    @ValueSource(strings = {"""
        n + 1, n - big, n * n, n / 3, big / 7, mod(n, 3), -n, mod(big, cast(7 as tinyint)), price + n, price * price,
        price - big, mod(price, 0.7), price / 3, n / 2.0, 100 / nullif(price, 0), weight * price, weight / n, 1 / weight
        """, """
        abs(n), abs(price), sign(price), floor(price), ceil(price), floor(weight), round(price), round(price, -1),
        round(n, -1), truncate(price, 1), power(n, 2), sqrt(n), exp(n), ln(abs(n) + 1)
        """, """
        cast(price as int), cast(price as decimal(5,1)), cast(weight as int), cast(n as decimal(6,2)), cast(price as double),
        cast(n as smallint) * cast(n as tinyint), cast(n as char(4)), cast(big as varchar(3)), cast(sold as varchar),
        cast(name as char(5)) || '!', cast(name as varchar(2)), cast(sold as timestamp), cast(seen as date)
        """, """
        case when n > 0 then 'pos' when n < 0 then 'negative' end, case n when 1 then price else n end, nullif(n, 1),
        coalesce(price, weight), n in (1, 2, 3), n not in (1, null), n not between 1 and 4, weight in (1, 2.5),
        cast(name as char(5)) in ('a', 'abc'), n is distinct from shop, ok is not true, ok is false, ok or n > 0,
        n = price, sold < seen, sold > '2000-01-01', code > x'01', n = '1'
        """, """
        upper(name), lower(name), char_length(name), position('a' in name), replace(name, 'a', 'xy'),
        substring(name from n), substring(name from n for 4), substring(name from 1 for abs(n)), trim(name),
        trim(leading 'a' from name), RTRIM(name), LEFT(name, n), RIGHT(name, n), CONCAT(name, 'x', name),
        STARTS_WITH(name, 'a'), name not like '_b%', name like 'ab!%c' escape '!', name like name
        """, """
        extract(year from sold), extract(quarter from sold), extract(week from sold), extract(dow from sold),
        extract(isoyear from sold), extract(second from seen), floor(sold to month), floor(seen to hour),
        sold + interval '1' month, sold - interval '25' hour, seen - interval '1-2' year to month,
        date '2020-01-31' + interval '1' month, time '10:11:12', interval '1 02' day to hour, null, x'ab'
        """})
    void expressionsThatTheEngineHas(String values) throws SQLException {
        assertThat(planOf("select id, " + values + " from items"))
                .startsWith("AnabranchQuery")
                .doesNotContain("Enumerable", "calcite:");
    }

    @Test
    void otherBuiltInFunctionsRunInTheEnginesLanes() throws SQLException {
        assertThat(planOf("""
                select id, initcap(name), name similar to '(a|b)%', cast(weight as real) * 3, cast(seen as varchar),
                  array[n, shop][2], timestampdiff(month, sold, seen), (price / 3) * (price / 7), current_date > sold
                from items"""))
                .startsWith("AnabranchQuery")
                .contains("calcite:INITCAP")
                .doesNotContain("Enumerable");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                """
        select shop + 1, count(*), count(n, ok), sum(n), sum(price * (1 - price)), sum(weight), avg(n), avg(price), min(name),
          max(code), count(distinct n), sum(n) filter (where ok), every(ok), var_samp(n), stddev_pop(weight)
        from items group by shop + 1
        """,
                "select shop, ok, grouping(ok, shop), grouping(shop), sum(shop) from items group by cube(shop, ok)",
                "select sum(n), count(*), max(name) from items where id < 0 having count(*) < 1",
                """
        select id, row_number() over w, rank() over (order by n desc), dense_rank() over (partition by ok order by n nulls first),
          ntile(4) over w, lag(n, 2) over w, first_value(name) over w, sum(n) over (partition by shop + 1),
          avg(price) over (order by id rows 2 preceding), max(n) over (order by id range between 3 preceding and 1 preceding)
        from items window w as (order by id)
        """,
                "select n, id from cheap join items using (id) order by n desc, name nulls first, id limit 20 offset 3",
                "select name from items order by price, id",
                "select id from items order by id limit 2.5 offset 0.2",
                "select sum(n) filter (where ok) over (order by id), count(*) filter (where n > 0) over () from items",
                "select * from shops a full join shops b on a.id is not distinct from b.id and a.rent > 0",
                "select i.id, s.city from items i left join shops s on i.n < s.rent",
                """
        select id, shop in (select id from shops), (select max(rent) from shops s where s.id = shop) from items i
        where not exists (select 1 from shops s where s.id = i.shop and s.rent > i.n)
        """,
                """
        (select shop from items except all select id from shops) union all
        (select price from items union select null) union all (select shop from items intersect select id from shops)
        """,
                "values (1, 'a', 1.5), (2, 'bc', null)"
            })
    void operatorsThatTheEngineHas(String sql) throws SQLException {
        assertThat(planOf(sql)).startsWith("AnabranchQuery").doesNotContain("Enumerable");
    }

    @Test
    void calcitesTablesFeedTheEngine() throws SQLException {
        Connection foreign = connections.foreign();
        String sql = "select i.*, city from items i join shops s on shop = s.id where n > 0 order by i.id, rent";

        assertThat(explain(foreign, sql)).startsWith("AnabranchQuery").contains("hash join", "EnumerableTableScan");
        assertSame(foreign, connections.stock(), sql);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            select twice(n) from items order by price, id limit 7                                   | twice     | top
            select twice(n), count(*) from items, shops s where shop = s.id and twice(n) > 4 group by twice(n) | twice | hash join
            select i.id from items i join shops s on shop = s.id and twice(n) > rent                | twice     | hash join
            select twice(id), sum(n) over (partition by shop) from items where twice(n) > 0 and id > 5 | twice  | filter id > 5
            select id, (select count(*) from shops where twice(shops.id) = n) from items            | twice     | aggregate
            select shop, sum(n), listagg(name) within group (order by id) from items group by shop  | LISTAGG   | scan items
            select x, count(*) from unnest(array[1, 2, 2]) as t(x) join items on x = shop group by x | Uncollect | hash join
            with recursive r(x) as (values 1 union all select x + 1 from r where x < 3) select count(*) from r join items on x = shop | RepeatUnion | hash join
            select a.id, b.id from items a asof join items b match_condition a.id > b.id on a.shop = b.shop | AsofJoin | scan items
            """)
    void whatTheEngineLacksRunsOnCalcitesAndTheRestOnOurs(String sql, String calcites, String ours)
            throws SQLException {
        Functions.CALLERS.clear();

        assertThat(planOf(sql)).contains("Enumerable", calcites, "AnabranchQuery", ours);
        assertThat(Functions.CALLERS).isSubsetOf(Thread.currentThread());
    }

    /** Compares the results too. */
    private String planOf(String sql) throws SQLException {
        Connection ours = connections.ours();
        assertSame(ours, connections.stock(), sql);
        return explain(ours, sql);
    }
}
