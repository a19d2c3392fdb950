package dev.anabranch.loop;

import dev.anabranch.type.Int128;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;

/** The parameters of a {@link Loop}. Generated code reads these fields by name. */
final class Frame {
    final Vector[] inputs;
    final Int128 slot = new Int128();

    /** Where a projection writes; each already has a place for every row. */
    VectorBuffer[] outputs = {};

    /** Where a selection or a lookup writes, or an update reads the address of each row's group. */
    int[] rows = Scratch.NO_INTS;

    /** What a lookup reads. */
    int[] table = Scratch.NO_INTS;

    /** How many rows a selection has written, or all entries of a lookup joined by OR. */
    int selected;

    /** The pages that hold an update's groups. */
    long[][] pages = {};

    Frame(int inputCount) {
        inputs = new Vector[inputCount];
    }
}
