package dev.anabranch.schedule;

/** Something that runs lanes, and that the scheduler lists as idle when there are none. */
interface Worker {
    /** Has it come back for lanes. Called under no lock of the scheduler's, once for each time that it was listed. */
    void signal();
}
