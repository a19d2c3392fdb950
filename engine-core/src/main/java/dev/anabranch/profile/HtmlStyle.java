package dev.anabranch.profile;

/** The report's style sheet. Each wait reason has a class of its name in lower case. */
final class HtmlStyle {
    static final int PIPELINE_COLOURS = 6;

    static final String CSS = """
            :root { color-scheme: light dark; --page: #fff; --card: #f4f6f8; --ink: #1b2430; --soft: #566170;
              --line: #d5dbe2; --alarm: #b3261e; --blame: #fdf0ee; --idle: #dfe3e8; --pipeline: #8a94a1 }
            @media (prefers-color-scheme: dark) { :root { --page: #14181e; --card: #1e242c; --ink: #e4e8ed;
              --soft: #9da8b6; --line: #38414d; --alarm: #ff8a80; --blame: #35211f; --idle: #39424e } }
            body { margin: 0 auto; padding: 16px 24px; max-width: 1500px; background: var(--page); color: var(--ink);
              font: 14px/1.4 system-ui, sans-serif; overflow-wrap: anywhere }
            nav { display: grid; grid-template-columns: repeat(auto-fill, minmax(270px, 1fr)); gap: 6px }
            nav a { padding: 6px 10px; background: var(--card); border-radius: 4px; color: inherit; text-decoration: none }
            nav a:hover { outline: 1px solid var(--soft) }
            nav small { display: block; color: var(--soft) }
            section { padding-bottom: 24px }
            nav ~ section { margin-top: 16px; padding-top: 16px; border-top: 1px solid var(--line) }
            h1 { margin: 0; font-size: 20px }
            h2 { margin: 12px 0 6px; font-size: 15px }
            h2 span { float: right; width: 138px; padding-top: 3px; font-weight: 400 }
            p { margin: 6px 0 }
            .totals, .figures, .advice, .share, .axis, summary { color: var(--soft) }
            .figures, .share, .axis, .legend, details { font-size: 12px }
            .finding, .healthy { padding: 6px 10px; border-left: 4px solid var(--alarm); background: var(--blame) }
            .finding a { margin-right: 5px; color: var(--alarm); font-weight: 600 }
            .advice { display: block }
            .healthy { border-color: #2e9160; background: var(--card) }
            .columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(520px, 100%), 1fr)); gap: 0 28px }
            .node { display: grid; grid-template-columns: minmax(0, 1fr) min(130px, 30%); gap: 10px; padding: 4px 8px;
              border-left: 4px solid var(--pipeline); border-bottom: 1px solid var(--page); background: var(--card) }
            .exchange { margin-bottom: 6px; border-bottom: 2px dashed var(--soft) }
            .unused { opacity: .65 }
            .blamed { background: var(--blame) }
            .blamed b { color: var(--alarm) }
            .node:target { outline: 2px solid var(--alarm) }
            .input { position: relative; padding: 4px 0 0 20px }
            .input::before { content: ""; position: absolute; left: 6px; top: 0; width: 14px; height: 18px;
              border: solid var(--soft); border-width: 0 0 1px 1px }
            .input:has(+ .input)::after { content: ""; position: absolute; left: 6px; top: 0; bottom: 0;
              border-left: 1px solid var(--soft) }
            .badge { display: inline-block; min-width: 11px; margin-right: 6px; padding: 0 3px; border-radius: 3px;
              background: var(--pipeline); color: #fff; font-size: 11px; font-weight: 600; text-align: center }
            .p0 { --pipeline: #3b6fb6 } .p1 { --pipeline: #8a56ac } .p2 { --pipeline: #1f8288 }
            .p3 { --pipeline: #a9651b } .p4 { --pipeline: #b04a7c } .p5 { --pipeline: #5c7a29 }
            svg { display: block; width: 100% }
            .rows { height: 22px; margin-top: 2px }
            .track { fill: var(--idle) }
            .bar { fill: var(--pipeline) }
            summary { cursor: pointer }
            .traffic { border-spacing: 1px; text-align: right }
            .traffic td { padding: 1px 5px; height: 1.4em; background: color-mix(in srgb, var(--pipeline) var(--heat, 0%), var(--page)) }
            .dense { width: 100%; table-layout: fixed }
            .dense td { padding: 0; height: 6px }
            .legend span { display: inline-block; margin-right: 12px }
            .legend span::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 4px;
              background: var(--state) }
            .axis { position: sticky; top: 0; display: grid; grid-template-columns: 1fr 2fr 2fr 2fr 1fr; text-align: center;
              white-space: nowrap; background: var(--page); border-bottom: 1px solid var(--line) }
            .axis :first-child { text-align: left } .axis :last-child { text-align: right }
            .pipeline { margin: 8px 0 2px }
            .timeline { shape-rendering: crispEdges; outline: 1px solid var(--line);
              background: repeating-linear-gradient(to left, var(--line) 0 1px, transparent 1px 25%) }
            .timeline path { fill: var(--state) }
            .running { --state: #1f7a4d } .worker { --state: #b5dcc5 } .start_up { --state: var(--idle) }
            .channel_full { --state: #e8883a } .no_packet { --state: #8fc1ec } .merge_input { --state: #4f74d1 }
            .barrier { --state: #b497d6 } .memory { --state: #d9649f } .spill_io { --state: #c4281c }
            .source { --state: #ecd051 } .reader { --state: #a08264 } .admission { --state: #6b7480 }
            """;

    private HtmlStyle() {}
}
