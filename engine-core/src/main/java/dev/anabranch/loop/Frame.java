package dev.anabranch.loop;

import dev.anabranch.term.TextSlot;
import dev.anabranch.type.Int128;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.List;

/** The parameters of a {@link Loop}. Generated code reads these fields by name. */
final class Frame {
    final Vector[] inputs;
    final Int128 slot = new Int128();

    /** One for each text result in a loop. */
    private final List<TextSlot> texts = new ArrayList<>();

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

    /** The word of a group's row from which an update's targets are counted. */
    int firstWord;

    Frame(int inputCount) {
        inputs = new Vector[inputCount];
    }

    /** The slot for a loop's text result of this number. */
    public TextSlot text(int index) {
        while (texts.size() <= index) {
            texts.add(new TextSlot());
        }
        return texts.get(index);
    }
}
