package dev.anabranch.profile;

import dev.anabranch.operator.WaitReason;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A profile as text of 100 columns. */
final class ProfileText {
    private ProfileText() {}

    static String of(QueryProfile profile) {
        QuerySummary summary = profile.summary();
        StringBuilder text = new StringBuilder(TreeText.paragraph(totals(summary), false));
        waits(summary.waits()).forEach(line -> text.append(TreeText.paragraph(line, false)));
        text.append(TreeText.of(
                profile.root(),
                NodeProfile::inputs,
                node -> Stream.concat(Stream.of(node.label() + " " + node.details()), figures(node).stream())
                        .toList()));
        profile.findings().forEach(finding -> text.append('\n').append(TreeText.paragraph(finding.toString(), true)));
        return text.toString();
    }

    static String title(QuerySummary query) {
        return "query " + query.id() + (query.label().isEmpty() ? "" : " (" + query.label() + ")");
    }

    static String totals(QuerySummary query) {
        StringJoiner totals = new StringJoiner(", ");
        totals.add(Wording.lowerCase(query.state())
                + query.failure()
                        .filter(_ -> query.state() == QueryProfile.State.FAILED)
                        .map(cause -> " with " + cause)
                        .orElse("")
                + " after " + Wording.time(query.elapsed()));
        if (query.state() == QueryProfile.State.RUNNING) {
            query.progress().ifPresent(done -> totals.add(Wording.percent(done) + " done"));
        }
        totals.add(Wording.count(query.rows(), "row"));
        if (!query.busy().isZero()) {
            totals.add(Wording.time(query.busy()) + " on workers");
        }
        if (query.cpuWaitTime().compareTo(Wording.LEAST_SHOWN) >= 0) {
            totals.add(Wording.count(query.cpuWaits(), "CPU wait") + " of " + Wording.time(query.cpuWaitTime()));
        }
        if (query.peakMemoryBytes() > 0) {
            totals.add("peak memory " + Wording.size(query.peakMemoryBytes()));
        }
        if (query.spilledPages() > 0) {
            totals.add("spilled " + Wording.count(query.spilledPages(), "page"));
        }
        return totals.toString();
    }

    /** A node's figures, in up to four paragraphs. */
    static List<String> figures(NodeProfile node) {
        List<String> paragraphs = new ArrayList<>(List.of(work(node)));
        // Between one lane and the reader there is nothing to tell.
        node.exchange()
                .filter(exchange -> exchange.producers() > 1 || exchange.consumers() > 1)
                .ifPresent(exchange -> {
                    paragraphs.add(shape(exchange, node));
                    if (exchange.packets() > 0 || exchange.deadlocks() > 0) {
                        paragraphs.add(flow(exchange));
                    }
                });
        paragraphs.addAll(waits(node.waits()));
        return paragraphs;
    }

    private static String work(NodeProfile node) {
        boolean isPassedBy = node.perLane().isEmpty() && node.exchange().isEmpty() && isFed(node);
        StringJoiner figures =
                new StringJoiner(", ").setEmptyValue(isPassedBy ? "left out: one lane on both sides" : "not started");
        if (node.lanes() > 0) {
            boolean showsRange =
                    node.lanes() > 1 && node.rows() > 0 && node.exchange().isEmpty();
            figures.add(Wording.count(node.rows(), "row")
                    + (node.lanes() == 1 ? "" : " in " + node.lanes() + " lanes")
                    + (showsRange ? " (" + Wording.range(node.rowsPerLane()) + " each)" : ""));
        }
        // A node works on a blocking input before its output has any lanes.
        if (!node.busy().isZero() || (node.lanes() == 0 && !node.perLane().isEmpty())) {
            figures.add(Wording.time(node.busy()));
        }
        if (node.peakMemoryBytes() > 0) {
            figures.add("memory " + Wording.size(node.peakMemoryBytes()));
        }
        if (node.spilledPages() > 0) {
            figures.add("spilled " + Wording.count(node.spilledPages(), "page") + " ("
                    + Wording.size(node.spilledBytes()) + ")");
        }
        node.counters().forEach((name, value) -> {
            if (value != 0) {
                figures.add(name + " " + Wording.number(value));
            }
        });
        return figures.toString();
    }

    /** Whether lanes run below a node, which has none of its own only if their rows pass it by. */
    private static boolean isFed(NodeProfile node) {
        if (node.inputs().size() != 1) {
            return false;
        }
        NodeProfile input = node.inputs().get(0);
        return input.perLane().isEmpty() ? isFed(input) : input.lanes() > 0;
    }

    private static String shape(ExchangeProfile exchange, NodeProfile node) {
        StringJoiner shape = new StringJoiner(", ");
        shape.add(side(exchange.producers()) + " to " + side(exchange.consumers()) + " (" + exchange.producers() + ":"
                + exchange.consumers() + ")");
        if (exchange.keepsOrder()) {
            shape.add("keeps order");
        }
        if (exchange.packets() > 0) {
            shape.add("a lane sent " + Wording.range(exchange.rowsSent())
                    + (node.rows() > 0 ? " and received " + Wording.range(node.rowsPerLane()) : ""));
        }
        return shape.toString();
    }

    private static String side(int lanes) {
        return lanes == 1 ? "serial" : "parallel";
    }

    private static String flow(ExchangeProfile exchange) {
        StringJoiner flow = new StringJoiner(", ");
        flow.add(Wording.count(exchange.packets(), "packet") + " " + Wording.percent(exchange.fullness()) + " full");
        if (exchange.deadlocks() > 0) {
            flow.add(Wording.count(exchange.deadlocks(), "deadlock") + " broken");
        }
        if (exchange.pagesWritten() > 0) {
            flow.add(Wording.count(exchange.pagesWritten(), "worktable page") + " written"
                    + (exchange.pagesRead() > 0 ? " and " + Wording.number(exchange.pagesRead()) + " read" : ""));
        }
        return flow.toString();
    }

    /** A paragraph, unless no wait was long enough to show. Start-up comes last and apart. */
    static List<String> waits(Waits waits) {
        StringJoiner serious = new StringJoiner(", ", "waits: ", "").setEmptyValue("");
        String harmless = "";
        for (WaitReason reason : waits.reasons()) {
            if (waits.time(reason).compareTo(Wording.LEAST_SHOWN) < 0) {
                break;
            } else if (reason == WaitReason.START_UP) {
                harmless = "harmless: " + Wording.wait(waits, reason);
            } else {
                serious.add(Wording.wait(waits, reason));
            }
        }
        String text = serious + (serious.length() > 0 && !harmless.isEmpty() ? "; " : "") + harmless;
        return text.isEmpty() ? List.of() : List.of(text);
    }
}
