package dev.anabranch.profile;

/**
 * Names a lane within its query.
 *
 * @param sinkId the node that its rows go into: an exchange, or an operator with a blocking input
 * @param sinkInput which input of that node it feeds
 * @param number its place among the lanes of its pipeline, from 0
 */
public record LaneId(int sinkId, int sinkInput, int number) {
    /** Stands for the host's thread that reads the result. */
    public static final LaneId READER = new LaneId(-1, 0, 0);

    @Override
    public String toString() {
        return equals(READER) ? "the reader" : "lane " + number + " into #" + sinkId;
    }
}
