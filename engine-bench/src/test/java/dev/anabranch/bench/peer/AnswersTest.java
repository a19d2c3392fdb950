package dev.anabranch.bench.peer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswersTest {
    private static final Schema SCHEMA =
            Schema.of(Column.notNull("k", Type.INT), Column.nullable("v", Type.decimal(18, 2)));

    /** Rows such as {@code 1:2.50 2:null}. A value that ends in {@code d} is a double. */
    private static List<List<Object>> parse(String rows) {
        return Stream.of(rows.split(" ", -1))
                .filter(row -> !row.isEmpty())
                .map(row ->
                        Stream.of(row.split(":", -1)).map(AnswersTest::value).toList())
                .toList();
    }

    private static Object value(String text) {
        if (text.equals("null")) {
            return null;
        } else if (text.endsWith("d")) {
            return Double.valueOf(text.substring(0, text.length() - 1));
        }
        return text.contains(".") ? new BigDecimal(text) : (Object) Integer.valueOf(text);
    }

    private static Optional<String> difference(String ours, String theirs, String shape) {
        MemoryTable.Builder table = MemoryTable.builder("ours", SCHEMA);
        parse(ours).forEach(row -> table.addRow(row.toArray()));
        Workload workload = new Workload(
                "test",
                Plan.scan(table.build()),
                "",
                List.of(),
                shape.equals("unordered") ? List.of() : List.of("k"),
                shape.equals("limited"));
        try (Engine engine = Engine.builder().workers(0).build()) {
            return Answers.difference(workload, workload.run(engine, engine.options()), parse(theirs));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', '', ordered",
        "1:2.50 2:null, 1:2.5000 2:null, ordered",
        "1:1.00 2:2.00, 2:2.00 1:1.00, unordered",
        "1:1.00 1:2.00 2:3.00, 1:2.00 1:1.00 2:3.00, ordered",
        "1:0.33, 1:0.3333333d, ordered",
        "1:1.00 2:2.00 2:3.00, 1:1.00 2:2.00 2:4.00, limited"
    })
    void acceptsTheSameAnswer(String ours, String theirs, String shape) {
        assertThat(difference(ours, theirs, shape)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "'', 1:1.00, ordered",
        "1:1.00 1:1.00, 1:1.00, unordered",
        "1:1.00, 1:1.001, ordered",
        "1:1.00, 1:1.02d, ordered",
        "1:1.00, 1:NaNd, ordered",
        "1:1.00, 1:Infinityd, ordered",
        "1:null, 1:0.00, ordered",
        "1:0.00, 1:null, unordered",
        "1:1.00, 1:1.00:1, unordered",
        "1:1.00 2:2.00, 2:2.00 1:1.00, ordered",
        "1:1.00 1:1.00 1:2.00, 1:1.00 1:2.00 1:2.00, unordered",
        "1:1.00 1:2.00 2:3.00, 1:1.00 2:3.00 1:2.00, ordered",
        "1:1.00 2:2.00 2:3.00, 1:1.00 2:2.00 2:4.00, ordered",
        "1:9.00 2:2.00 2:3.00, 1:1.00 2:2.00 2:3.00, limited",
        "1:1.00 2:2.00 2:3.00, 1:1.00 2:2.00 3:3.00, limited"
    })
    void noticesAWrongAnswer(String ours, String theirs, String shape) {
        assertThat(difference(ours, theirs, shape)).isPresent();
    }
}
