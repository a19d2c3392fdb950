package dev.anabranch.convert;

import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Row;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Rows as a table of text, with numbers aligned to the right. */
public final class TableText {
    private TableText() {}

    /** A line of names, a rule, and a line for each row. */
    public static String of(Schema schema, Iterable<Row> rows) {
        List<String[]> lines = new ArrayList<>();
        lines.add(cells(schema.names()));
        for (Row row : rows) {
            lines.add(cells(row.values()));
        }
        int[] widths = new int[schema.size()];
        for (String[] line : lines) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], width(line[i]));
            }
        }
        String[] rule = new String[widths.length];
        for (int i = 0; i < widths.length; i++) {
            rule[i] = "-".repeat(widths[i]);
        }
        lines.add(1, rule);

        StringJoiner text = new StringJoiner("\n");
        for (String[] line : lines) {
            StringJoiner padded = new StringJoiner("  ");
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(widths[i] - width(line[i]));
                boolean isLast = i == widths.length - 1;
                padded.add(
                        schema.column(i).type().isNumeric() ? padding + line[i] : isLast ? line[i] : line[i] + padding);
            }
            text.add(padded.toString());
        }
        return text.toString();
    }

    private static String[] cells(List<? extends @Nullable Object> values) {
        String[] cells = new String[values.size()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = escaped(JavaValues.format(values.get(i)));
        }
        return cells;
    }

    /** A value's control characters must neither break its line nor reach a terminal. */
    public static String escaped(String text) {
        StringBuilder shown = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (Character.isISOControl(next)) {
                shown.append(
                        next == '\n'
                                ? "\\n"
                                : next == '\t' ? "\\t" : "\\u" + HexFormat.of().toHexDigits(next));
            } else {
                shown.append(next);
            }
        }
        return shown.toString();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
