package dev.anabranch.profile;

import java.util.List;
import java.util.function.Function;

/** Lays out a plan as indented text. Only a node with several inputs indents them, so long chains stay narrow. */
public final class TreeText {
    private static final int COLUMNS = 100;
    private static final int NARROWEST = 40;
    private static final String CONTINUATION = "    ";

    private TreeText() {}

    /** The first of a node's paragraphs is its title; the others are set in beneath it. */
    public static <N> String of(N root, Function<N, List<N>> inputs, Function<N, List<String>> paragraphs) {
        StringBuilder text = new StringBuilder();
        append(root, "", "", inputs, paragraphs, text);
        return text.toString();
    }

    private static <N> void append(
            N node,
            String firstMargin,
            String margin,
            Function<N, List<N>> inputs,
            Function<N, List<String>> paragraphs,
            StringBuilder text) {
        String lead = firstMargin;
        for (String paragraph : paragraphs.apply(node)) {
            // A name or literal must not be able to pass for another line of the plan.
            wrap(paragraph.strip().replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " "), lead, margin + CONTINUATION, text);
            lead = margin + CONTINUATION;
        }
        List<N> children = inputs.apply(node);
        for (int i = 0; i < children.size(); i++) {
            boolean branches = children.size() > 1;
            String below = !branches ? margin : margin + (i < children.size() - 1 ? "|  " : "   ");
            append(children.get(i), branches ? margin + "+- " : margin, below, inputs, paragraphs, text);
        }
    }

    private static void wrap(String paragraph, String firstMargin, String margin, StringBuilder text) {
        int width = Math.max(NARROWEST, COLUMNS - margin.length());
        int used = 0;
        text.append(firstMargin);
        for (String word : paragraph.split(" ", -1)) {
            if (used > 0 && used + 1 + word.length() > width) {
                text.append('\n').append(margin);
                used = 0;
            }
            text.append(used > 0 ? " " : "").append(word);
            used += word.length() + (used > 0 ? 1 : 0);
        }
        text.append('\n');
    }
}
