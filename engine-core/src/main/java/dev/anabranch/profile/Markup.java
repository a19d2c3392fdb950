package dev.anabranch.profile;

import java.util.ArrayDeque;
import java.util.Deque;

/** HTML under construction. Tags and attribute names are the caller's constants; values and text are always escaped. */
final class Markup {
    private final StringBuilder html = new StringBuilder();
    private final Deque<String> unclosed = new ArrayDeque<>();

    /** Opens an element. Its attributes come as a name and then a value. */
    Markup open(String tag, Object... attributes) {
        html.append('<').append(tag);
        for (int i = 0; i < attributes.length; i += 2) {
            html.append(' ').append(attributes[i]).append("=\"");
            text(attributes[i + 1].toString());
            html.append('"');
        }
        html.append('>');
        unclosed.push(tag);
        return this;
    }

    Markup close() {
        html.append("</").append(unclosed.pop()).append('>');
        return this;
    }

    Markup element(String tag, String cssClass, String text) {
        return (cssClass.isEmpty() ? open(tag) : open(tag, "class", cssClass))
                .text(text)
                .close();
    }

    /** Only plain ASCII is written as it is, so the page reads the same in whatever encoding it is saved. */
    Markup text(String text) {
        Wording.oneLine(text).codePoints().forEach(point -> {
            if (point > '~' || "<>&\"'".indexOf(point) >= 0) {
                html.append("&#").append(point).append(';');
            } else {
                html.append((char) point);
            }
        });
        return this;
    }

    @Override
    public String toString() {
        return html.toString();
    }
}
