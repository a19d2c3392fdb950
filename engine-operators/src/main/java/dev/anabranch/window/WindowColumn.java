package dev.anabranch.window;

import dev.anabranch.vector.Batch;

/** One lane's computation of one function, over the lane's {@link Piece}. */
interface WindowColumn {
    /** Called when the piece has moved. */
    void compute();

    /** One column with the results of some rows of the piece: at least one, but fewer than asked if they are large. */
    Batch read(int from, int count);
}
