package dev.anabranch.profile;

import java.util.List;
import java.util.function.Function;

/**
 * Lays out a plan as indented text of 100 columns. Only a node with several inputs indents them, so long chains stay
 * narrow, and a margin that would take most of the line loses its left part.
 */
public final class TreeText {
    private static final int COLUMNS = 100;
    private static final int WIDEST_MARGIN = 54;
    private static final String CONTINUATION = "    ";

    private TreeText() {}

    /** The first of a node's paragraphs is its title; the others are set in beneath it. */
    public static <N> String of(N root, Function<N, List<N>> inputs, Function<N, List<String>> paragraphs) {
        StringBuilder text = new StringBuilder();
        append(root, "", "", inputs, paragraphs, text);
        return text.toString();
    }

    /** One paragraph outside the tree. */
    static String paragraph(String paragraph, boolean isProse) {
        StringBuilder text = new StringBuilder();
        wrap(paragraph, "", CONTINUATION, isProse, text);
        return text.toString();
    }

    private static <N> void append(
            N node,
            String firstMargin,
            String margin,
            Function<N, List<N>> inputs,
            Function<N, List<String>> paragraphs,
            StringBuilder text) {
        String lead = fit(firstMargin);
        String inset = fit(margin) + CONTINUATION;
        for (String paragraph : paragraphs.apply(node)) {
            wrap(paragraph, lead, inset, false, text);
            lead = inset;
        }
        List<N> children = inputs.apply(node);
        for (int i = 0; i < children.size(); i++) {
            boolean branches = children.size() > 1;
            String below = !branches ? margin : margin + (i < children.size() - 1 ? "|  " : "   ");
            append(children.get(i), branches ? margin + "+- " : margin, below, inputs, paragraphs, text);
        }
    }

    private static String fit(String margin) {
        if (margin.length() <= WIDEST_MARGIN) {
            return margin;
        }
        String depth = "(" + margin.length() / 3 + " deep) ";
        return depth + margin.substring(margin.length() - WIDEST_MARGIN + depth.length());
    }

    /** Breaks at a space, or else within a word. A list of figures breaks after a comma, if there is one late in the line. */
    private static void wrap(String paragraph, String firstMargin, String margin, boolean isProse, StringBuilder text) {
        String words = Wording.oneLine(paragraph).strip();
        String lead = firstMargin;
        int start = 0;
        while (words.length() - start > COLUMNS - lead.length()) {
            String line = words.substring(start, start + COLUMNS - lead.length() + 1);
            int comma = Math.max(line.lastIndexOf(", "), line.lastIndexOf("; ")) + 1;
            int space = !isProse && comma > line.length() / 2 ? comma : line.lastIndexOf(' ');
            int cut = line.length() - (Character.isLowSurrogate(line.charAt(line.length() - 1)) ? 2 : 1);
            text.append(lead).append(line, 0, space > 0 ? space : cut).append('\n');
            start += space > 0 ? space + 1 : cut;
            lead = margin;
        }
        text.append(lead).append(words, start, words.length()).append('\n');
    }
}
