package dev.anabranch.profile;

import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes JSON from objects of this class, lists, strings, numbers, booleans, durations and null. */
final class Json {
    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    static Json of(Map<String, ?> fields) {
        Json json = new Json();
        fields.forEach(json::with);
        return json;
    }

    Json with(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        write(this, text);
        return text.toString();
    }

    private static void write(@Nullable Object value, StringBuilder text) {
        switch (value) {
            case Json object -> {
                int start = text.append('{').length();
                object.fields.forEach((name, field) -> {
                    quote(name, text.append(text.length() > start ? "," : ""));
                    write(field, text.append(':'));
                });
                text.append('}');
            }
            case List<?> list -> {
                int start = text.append('[').length();
                list.forEach(item -> write(item, text.append(text.length() > start ? "," : "")));
                text.append(']');
            }
            case String string -> quote(string, text);
            case Duration time -> text.append(time.toNanos());
            case null, default -> text.append(value);
        }
    }

    /** Only plain ASCII is left as it is, so the text is safe in any encoding and inside a page's script element. */
    private static void quote(String string, StringBuilder text) {
        text.append('"');
        for (int i = 0; i < string.length(); i++) {
            char unit = string.charAt(i);
            if (unit == '"' || unit == '\\') {
                text.append('\\').append(unit);
            } else if (unit < ' ' || unit > '~' || unit == '<') {
                text.append("\\u").append(HexFormat.of().toHexDigits(unit));
            } else {
                text.append(unit);
            }
        }
        text.append('"');
    }
}
