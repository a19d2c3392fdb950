package dev.anabranch.store;

import dev.anabranch.error.Limits;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;

/**
 * How a row lies in words: NULL flags, a bit for each nullable column; then the columns. A wide decimal takes two
 * words, low then high; a byte string takes one, which refers to the store's text pages.
 */
public final class RowLayout {
    private final Schema schema;
    private final int[] words;
    private final int[] nullBits;
    private final boolean hasText;
    private final int width;

    public RowLayout(Schema schema) {
        this.schema = schema;
        words = new int[schema.size()];
        nullBits = new int[schema.size()];
        int nullable = 0;
        for (int i = 0; i < nullBits.length; i++) {
            nullBits[i] = schema.column(i).isNullable() ? nullable++ : -1;
        }
        int next = Math.ceilDiv(nullable, Long.SIZE);
        for (int i = 0; i < words.length; i++) {
            words[i] = next;
            next += type(i).isWide() ? 2 : 1;
        }
        width = Math.max(1, next);
        Limits.ROW_WORDS.check(width);
        hasText = schema.types().stream().anyMatch(Type::isBytes);
    }

    public Schema schema() {
        return schema;
    }

    public Type type(int column) {
        return schema.column(column).type();
    }

    /** The words in a row. */
    public int width() {
        return width;
    }

    /** The word of a row at which a column starts. */
    public int word(int column) {
        return words[column];
    }

    public boolean isNullable(int column) {
        return nullBits[column] >= 0;
    }

    int nullBit(int column) {
        return nullBits[column];
    }

    boolean hasText() {
        return hasText;
    }
}
