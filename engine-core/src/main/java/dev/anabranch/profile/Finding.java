package dev.anabranch.profile;

import java.util.OptionalInt;

/**
 * Something that held a query up.
 *
 * @param nodeId the node to look at; empty if the cause lies outside the query
 * @param measured a sentence or two on what was seen
 * @param advice what to try
 */
public record Finding(Kind kind, OptionalInt nodeId, String measured, String advice) {
    /** The faults that a profile looks for. {@code docs/diagnosing.md} gives the threshold of each. */
    public enum Kind {
        IMBALANCE("Lanes out of balance"),
        SERIAL_BOTTLENECK("Serial bottleneck"),
        STARVED_CONSUMERS("Starved consumers"),
        EXCHANGE_SPILL("Exchange spill"),
        MEMORY_SPILL("Memory spill"),
        OTHER_QUERIES("Time lost to other queries");

        private final String title;

        Kind(String title) {
            this.title = title;
        }

        public String title() {
            return title;
        }
    }

    static Finding at(NodeProfile node, Kind kind, String measured, String advice) {
        return new Finding(kind, OptionalInt.of(node.id()), measured, advice);
    }

    @Override
    public String toString() {
        return kind.title() + ": " + measured + " " + advice;
    }
}
