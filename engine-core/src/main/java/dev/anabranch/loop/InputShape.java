package dev.anabranch.loop;

import dev.anabranch.vector.Form;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * How a loop finds one input's values.
 *
 * @param codes the form of the dictionary codes, if there are any
 * @param leader the first input with the same selection and offset, whose position this one shares
 */
record InputShape(Form form, @Nullable Form codes, boolean constant, boolean selected, boolean nullable, int leader) {
    static InputShape of(Vector[] inputs, int index, boolean nullable) {
        Vector input = inputs[index];
        int leader = 0;
        while (leader < index && !input.sharesPositionsWith(inputs[leader])) {
            leader++;
        }
        return new InputShape(
                input.storage().form(),
                codesOf(input),
                input.isConstant(),
                input.selection() != null,
                nullable || input.mayHaveNulls(),
                leader);
    }

    /** Whether code written for this shape reads the input correctly. */
    boolean accepts(Vector[] inputs, int index) {
        Vector input = inputs[index];
        return form == input.storage().form()
                && codes == codesOf(input)
                && constant == input.isConstant()
                && selected == (input.selection() != null)
                && (nullable || !input.mayHaveNulls())
                && (leader == index || input.sharesPositionsWith(inputs[leader]));
    }

    private static @Nullable Form codesOf(Vector input) {
        Storage codes = input.codes();
        return codes == null ? null : codes.form();
    }
}
