package dev.anabranch.profile;

import dev.anabranch.operator.WaitReason;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/** A strip for each lane, along the query's time. Within each interval, running and the waits are stacked by share. */
final class TimelineHtml {
    private static final int STRIP = 20;
    private static final int PITCH = 22;
    private static final int TICKS = 4;

    private final QueryProfile profile;
    private final Markup page;

    TimelineHtml(QueryProfile profile, Markup page) {
        this.profile = profile;
        this.page = page;
    }

    void write(List<Pipeline> pipelines) {
        legend();
        if (pipelines.stream()
                .allMatch(pipeline -> pipeline.lanes.get(0).timeline().isEmpty())) {
            page.element("p", "figures", "No timeline was recorded. QueryOptions.withTimeline asks for one.");
            return;
        }
        page.open("div", "class", "axis");
        for (int tick = 0; tick <= TICKS; tick++) {
            page.element(
                    "span",
                    "",
                    tick == 0
                            ? "0"
                            : Wording.time(profile.elapsed().multipliedBy(tick).dividedBy(TICKS)));
        }
        page.close();
        for (int i = 0; i < pipelines.size(); i++) {
            pipeline(i, pipelines.get(i));
        }
    }

    private void legend() {
        page.open("p", "class", "legend");
        page.element(
                "span",
                "running",
                "running "
                        + Wording.time(
                                profile.summary().busy().minus(profile.waits().time(WaitReason.SPILL_IO))));
        if (!profile.waits().reasons().isEmpty()) {
            page.element("i", "figures", "waits: ");
        }
        for (WaitReason reason : profile.waits().reasons()) {
            page.element("span", Wording.lowerCase(reason), Wording.wait(profile.waits(), reason));
        }
        page.close();
    }

    private void pipeline(int index, Pipeline pipeline) {
        int count = pipeline.lanes.size();
        page.open("div", "class", "pipeline");
        HtmlReport.badge(index, page);
        page.text(pipeline.head().label() + " \u2192 " + pipeline.sink.label() + " ");
        page.element(
                "span",
                "figures",
                Wording.count(count, "lane") + ", " + Wording.time(pipeline.total(LaneProfile::busy)));
        page.close();
        Optional<Timeline> first = pipeline.lanes.get(0).timeline();
        if (first.isEmpty()) {
            page.element("p", "figures", "Not recorded: the query had too many lanes.");
            return;
        }
        double width =
                Math.max(0.001, Wording.share(profile.elapsed(), first.get().interval()));
        int pixels = count * Math.max(count > 64 ? 3 : 6, Math.min(24, 120 / count));
        page.open(
                "svg",
                "class",
                "timeline",
                "height",
                pixels,
                "preserveAspectRatio",
                "none",
                "viewBox",
                String.format(Locale.ROOT, "0 0 %.3f %d", width, count * PITCH),
                "role",
                "img",
                "aria-label",
                "timeline of lanes");
        pipeline.lanes.forEach(lane -> lane.timeline().ifPresent(timeline -> strip(lane, timeline)));
        page.close();
    }

    private void strip(LaneProfile lane, Timeline timeline) {
        page.open("g", "class", "lane", "transform", "translate(0 " + lane.id().number() * PITCH + ")");
        page.element(
                "title",
                "",
                String.join(
                        "; ",
                        Stream.concat(
                                        Stream.of("lane " + lane.id().number() + " ran " + Wording.time(lane.busy())),
                                        ProfileText.waits(lane.waits()).stream())
                                .toList()));
        double[] below = new double[timeline.intervals()];
        layer("running", below, timeline::running);
        for (WaitReason reason : timeline.reasons()) {
            layer(Wording.lowerCase(reason), below, i -> timeline.waiting(reason, i));
        }
        page.close();
    }

    /** Draws shares on top of those below, as one rectangle for each run of intervals that look alike. */
    private void layer(String cssClass, double[] below, IntToDoubleFunction share) {
        long[] bottoms = heights(below);
        Arrays.setAll(below, i -> below[i] + share.applyAsDouble(i));
        long[] tops = heights(below);
        StringBuilder path = new StringBuilder();
        for (int from = 0, to = 1; from < below.length; to++) {
            if (to == below.length || bottoms[to] != bottoms[from] || tops[to] != tops[from]) {
                if (tops[from] > bottoms[from]) {
                    path.append("M" + from + " " + (STRIP - tops[from]) + "H" + to + "V" + (STRIP - bottoms[from]) + "H"
                            + from + "z");
                }
                from = to;
            }
        }
        if (!path.isEmpty()) {
            page.open("path", "class", cssClass, "d", path).close();
        }
    }

    private static long[] heights(double[] shares) {
        return Arrays.stream(shares)
                .mapToLong(share -> Math.round(STRIP * Math.min(1, share)))
                .toArray();
    }
}
