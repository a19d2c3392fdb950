package example.shop;

import static java.time.Duration.ofMinutes;

import dev.anabranch.testing.OperatorCheck;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupIntoVisitsTest {
    record Click(long user, LocalDateTime at) {}

    record Visit(long user, LocalDateTime start, LocalDateTime end, long clicks) {}

    private static LocalDateTime at(int hour, int minute) {
        return LocalDateTime.of(2026, 5, 4, hour, minute);
    }

    @Test
    void aVisitEndsAfterMoreThanTheGap() {
        List<Click> clicks = List.of(
                new Click(1, at(9, 0)), new Click(2, at(9, 10)), new Click(1, at(9, 30)), new Click(1, at(10, 1)));
        List<Visit> expectedVisits = List.of(
                new Visit(1, at(9, 0), at(9, 30), 2),
                new Visit(1, at(10, 1), at(10, 1), 1),
                new Visit(2, at(9, 10), at(9, 10), 1));

        OperatorCheck.of(new GroupIntoVisits("user", "at", ofMinutes(30)))
                .input(clicks)
                .produces(expectedVisits);
    }

    @Test
    void agreesWithPlainJavaOnRandomClicks() {
        Duration gap = Duration.of(2, ChronoUnit.MICROS);

        OperatorCheck.of(new GroupIntoVisits("user", "at", gap))
                .randomInputs(Schema.of(Column.nullable("user", Type.BIGINT), Column.nullable("at", Type.TIMESTAMP)))
                .agreesWith(rows -> visits(rows, gap));
    }

    private static List<Visit> visits(List<Row> rows, Duration gap) {
        List<Visit> visits = new ArrayList<>();
        rows.stream()
                .filter(row -> !row.isNull("user") && !row.isNull("at"))
                .map(row -> new Click(row.getLong("user"), row.get("at", LocalDateTime.class)))
                .sorted(Comparator.comparing(Click::user).thenComparing(Click::at))
                .forEach(click -> {
                    Visit last = visits.isEmpty() ? null : visits.getLast();
                    if (last != null
                            && last.user == click.user
                            && !last.end.plus(gap).isBefore(click.at)) {
                        visits.set(visits.size() - 1, new Visit(last.user, last.start, click.at, last.clicks + 1));
                    } else {
                        visits.add(new Visit(click.user, click.at, click.at, 1));
                    }
                });
        return visits;
    }
}
