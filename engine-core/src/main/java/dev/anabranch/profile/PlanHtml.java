package dev.anabranch.profile;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The plan as a tree of cards. A card's edge has the colour of its pipeline, and exchanges stand out between branches. */
final class PlanHtml {
    /** Larger tables of traffic are left to the JSON form. */
    private static final int MOST_CHANNELS_SHOWN = 64 * 64;

    /** Past this many, a table shows shades without numbers. */
    private static final int MOST_LANES_IN_FIGURES = 6;

    /** Deeper inputs are set in no further, so that their cards keep some width. */
    private static final int MOST_INSETS = 10;

    private final QueryProfile profile;
    private final Map<Integer, Integer> pipelineOfNode = new HashMap<>();
    private final Set<Integer> blamed = new HashSet<>();
    private final String anchor;
    private final Markup page;

    PlanHtml(QueryProfile profile, List<Pipeline> pipelines, List<Finding> findings, String anchor, Markup page) {
        this.profile = profile;
        this.anchor = anchor;
        this.page = page;
        for (int i = 0; i < pipelines.size(); i++) {
            for (NodeProfile node : pipelines.get(i).nodes) {
                pipelineOfNode.put(node.id(), i);
            }
        }
        findings.forEach(finding -> finding.nodeId().ifPresent(blamed::add));
    }

    void write() {
        subtree(profile.root(), 0);
    }

    private void subtree(NodeProfile node, int insets) {
        card(node);
        boolean setsIn = node.inputs().size() > 1 && insets < MOST_INSETS;
        for (NodeProfile input : node.inputs()) {
            if (setsIn) {
                page.open("div", "class", "input");
                subtree(input, insets + 1);
                page.close();
            } else {
                subtree(input, insets);
            }
        }
    }

    private void card(NodeProfile node) {
        Integer pipeline = pipelineOfNode.get(node.id());
        String classes = "node" + (pipeline == null ? "" : " " + HtmlReport.colour(pipeline))
                + (node.exchange().isPresent() ? " exchange" : "")
                + (node.perLane().isEmpty() ? " unused" : "")
                + (blamed.contains(node.id()) ? " blamed" : "");
        page.open("div", "class", classes, "id", anchor + "n" + node.id())
                .open("div")
                .open("div");
        if (pipeline != null) {
            HtmlReport.badge(pipeline, page);
        }
        page.element("b", "", node.label())
                .text(" ")
                .element("span", "details", node.details())
                .close();
        ProfileText.figures(node).forEach(line -> page.element("div", "figures", line));
        node.exchange().map(ExchangeProfile::traffic).ifPresent(this::traffic);
        page.close().open("div", "class", "charts");
        rowBars(node);
        timeBar(node);
        page.close().close();
    }

    private void rowBars(NodeProfile node) {
        List<NodeLane> lanes = node.outputLanes();
        if (node.rows() == 0) {
            return;
        }
        double most = (double) Collections.max(node.rowsPerLane());
        int places = Math.max(lanes.size(), Math.min(8, profile.summary().lanes()));
        page.open(
                "svg",
                "class",
                "rows",
                "viewBox",
                "0 0 " + 10 * places + " 100",
                "preserveAspectRatio",
                "none",
                "role",
                "img",
                "aria-label",
                "rows per lane");
        for (int i = 0; i < lanes.size(); i++) {
            NodeLane lane = lanes.get(i);
            long height = (long) Math.ceil(100 * (double) lane.rows() / most);
            page.open("g")
                    .element(
                            "title",
                            "",
                            "lane " + lane.lane().number() + ": " + Wording.count(lane.rows(), "row") + ", "
                                    + Wording.time(lane.busy()));
            page.open("rect", "class", "track", "x", 10 * i, "width", 9, "height", 100)
                    .close();
            page.open("rect", "class", "bar", "x", 10 * i, "y", 100 - height, "width", 9, "height", height)
                    .close();
            page.close();
        }
        page.close();
    }

    private void timeBar(NodeProfile node) {
        double share = Math.min(1, Wording.share(node.busy(), profile.summary().busy()));
        if (share >= 0.005) {
            page.element("div", "share", Wording.percent(share) + " of the work");
        }
    }

    private void traffic(TrafficTable table) {
        int channels = table.producers() * table.consumers();
        // With one lane on a side, the bars of the other side say the same.
        if (table.producers() == 1 || table.consumers() == 1 || channels > MOST_CHANNELS_SHOWN) {
            return;
        }
        long most = IntStream.range(0, channels)
                .mapToLong(i -> table.rows(i / table.consumers(), i % table.consumers()))
                .max()
                .orElseThrow();
        boolean hasFigures = Math.max(table.producers(), table.consumers()) <= MOST_LANES_IN_FIGURES;
        page.open("details").element("summary", "", "rows by producer (down) and consumer (across)");
        page.open("table", "class", hasFigures ? "traffic" : "traffic dense");
        for (int producer = 0; producer < table.producers(); producer++) {
            page.open("tr");
            for (int consumer = 0; consumer < table.consumers(); consumer++) {
                long rows = table.rows(producer, consumer);
                if (rows == 0) {
                    page.element("td", "", "");
                    continue;
                }
                page.open(
                        "td",
                        "style",
                        "--heat:" + (10 + 50 * rows / most) + "%",
                        "title",
                        producer + " to " + consumer + ": " + Wording.count(rows, "row") + ", "
                                + Wording.size(table.bytes(producer, consumer)));
                page.text(hasFigures ? Wording.number(rows) : "").close();
            }
            page.close();
        }
        page.close().close();
    }
}
