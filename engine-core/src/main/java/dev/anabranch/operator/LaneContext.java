package dev.anabranch.operator;

/** What the engine gives one lane of an operator. */
public interface LaneContext {
    /** This lane's number, from 0. */
    int lane();

    int laneCount();

    /** A streaming input, numbered as in the plan. */
    Input input(int index);

    LaneHandle handle();
}
