package dev.anabranch.window;

import dev.anabranch.vector.Batch;

/** One lane's computation of one function, a piece at a time. */
interface WindowColumn {
    void compute(Piece piece);

    /** One column with the results of some rows of that piece: at least one, but fewer than asked if they are large. */
    Batch read(int from, int count);
}
