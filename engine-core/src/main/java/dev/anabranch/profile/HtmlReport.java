package dev.anabranch.profile;

import java.util.List;

/** Profiles as one page that needs no other file and runs no script. */
public final class HtmlReport {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en"><head><meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>Anabranch query profile</title>
            """;

    private HtmlReport() {}

    /** A section for each query, headed by its label. */
    public static String of(List<QueryProfile> profiles) {
        Markup page = new Markup().open("body");
        if (profiles.size() > 1) {
            contents(profiles, page);
        }
        for (int i = 0; i < profiles.size(); i++) {
            section(profiles.get(i), "q" + i, page);
        }
        return HEAD + "<style>\n" + HtmlStyle.CSS + "</style></head>\n" + page.close() + "</html>\n";
    }

    private static void contents(List<QueryProfile> profiles, Markup page) {
        page.open("nav");
        for (int i = 0; i < profiles.size(); i++) {
            QueryProfile profile = profiles.get(i);
            page.open("a", "href", "#q" + i).text(title(profile.summary()));
            page.element(
                    "small",
                    "",
                    Wording.time(profile.elapsed()) + ", "
                            + Wording.count(profile.findings().size(), "finding"));
            page.close();
        }
        page.close();
    }

    private static String title(QuerySummary query) {
        return query.label().isBlank() ? "Query " + query.id() : query.label();
    }

    private static void section(QueryProfile profile, String anchor, Markup page) {
        page.open("section", "id", anchor);
        page.element("h1", "", title(profile.summary()));
        page.element("p", "totals", ProfileText.totals(profile.summary()));
        List<Finding> findings = profile.findings();
        for (Finding finding : findings) {
            page.open("p", "class", "finding");
            page.open(
                    "a",
                    "href",
                    "#" + anchor
                            + (finding.nodeId().isPresent()
                                    ? "n" + finding.nodeId().getAsInt()
                                    : ""));
            page.text(finding.kind().title()).close();
            page.text(" " + finding.measured() + " ")
                    .element("span", "advice", finding.advice())
                    .close();
        }
        if (findings.isEmpty()) {
            page.element("p", "healthy", "No findings.");
        }
        List<Pipeline> pipelines = Pipeline.allOf(profile);
        page.open("div", "class", "columns");
        page.open("div")
                .open("h2")
                .text("Plan")
                .element("span", "figures", "rows per lane")
                .close();
        new PlanHtml(profile, pipelines, findings, anchor, page).write();
        page.close().open("div").element("h2", "", "Lanes over time");
        new TimelineHtml(profile, page).write(pipelines);
        page.close().close().close();
    }

    /** A badge that stands for a pipeline, with the same letter and colour in the plan and the timeline. */
    static void badge(int pipeline, Markup page) {
        String round = pipeline < 26 ? "" : Integer.toString(pipeline / 26);
        page.element("span", "badge " + colour(pipeline), (char) ('A' + pipeline % 26) + round);
    }

    static String colour(int pipeline) {
        return "p" + pipeline % HtmlStyle.PIPELINE_COLOURS;
    }
}
