package dev.anabranch.join;

/** What a join gives, once it is known which pairs of rows match. */
public enum JoinKind {
    INNER(""),
    LEFT("left "),
    RIGHT("right "),
    FULL("full "),
    SEMI("semi "),
    ANTI("anti "),
    RIGHT_SEMI("right semi "),
    RIGHT_ANTI("right anti "),
    /** The left rows that cannot match, whatever their NULLs and the right's stand for. */
    NOT_IN("null-aware anti "),
    /** Each left row, and whether it matches: NULL where it only might. */
    MARK("mark "),
    /** Each left row, and whether it matches. */
    EXISTS("exists "),
    /** A left join in which a second match of a left row is an error. */
    SCALAR("scalar "),
    // The four kinds above with their inputs swapped, which only nested loops can do.
    RIGHT_NOT_IN("right null-aware anti "),
    RIGHT_MARK("right mark "),
    RIGHT_EXISTS("right exists "),
    RIGHT_SCALAR("right scalar ");

    private final String prefix;

    JoinKind(String prefix) {
        this.prefix = prefix;
    }

    String describe(String method) {
        return prefix + method;
    }

    public boolean givesPairs() {
        return this == INNER || padsLeft() || padsRight();
    }

    public boolean givesLeftColumns() {
        return switch (this) {
            case RIGHT_SEMI, RIGHT_ANTI, RIGHT_NOT_IN, RIGHT_MARK, RIGHT_EXISTS -> false;
            default -> true;
        };
    }

    public boolean givesRightColumns() {
        return givesPairs() || !givesLeftColumns();
    }

    /** Whether the left's columns are NULL beside a right row that has no match. */
    public boolean padsLeft() {
        return this == RIGHT || this == FULL || this == RIGHT_SCALAR;
    }

    public boolean padsRight() {
        return this == LEFT || this == FULL || this == SCALAR;
    }

    public boolean isNullAware() {
        return this == NOT_IN || this == MARK || this == RIGHT_NOT_IN || this == RIGHT_MARK;
    }

    boolean isScalar() {
        return this == SCALAR || this == RIGHT_SCALAR;
    }

    /** Whether some output depends on which left rows have matched. */
    boolean tracksLeft() {
        return this == SEMI || givesUnmatchedLeft();
    }

    boolean givesUnmatchedLeft() {
        return padsRight() || this == ANTI || this == NOT_IN || this == MARK || this == EXISTS;
    }

    /** Whether some output depends on which right rows have matched. */
    public boolean tracksRight() {
        return padsLeft() || !givesLeftColumns();
    }

    /** Whether it gives the same rows without the right rows that have no match. */
    public boolean ignoresUnmatchedRight() {
        return this == RIGHT_SEMI || !(tracksRight() || isNullAware());
    }

    /** Whether a hash join can also give its rows with the inputs in each other's place. */
    public boolean mirrorsByHash() {
        return switch (this) {
            case INNER, LEFT, RIGHT, FULL, SEMI, ANTI, RIGHT_SEMI, RIGHT_ANTI -> true;
            default -> false;
        };
    }

    /** The kind that gives the same rows when the inputs change places. */
    JoinKind mirrored() {
        return switch (this) {
            case INNER, FULL -> this;
            case LEFT -> RIGHT;
            case RIGHT -> LEFT;
            case SEMI -> RIGHT_SEMI;
            case RIGHT_SEMI -> SEMI;
            case ANTI -> RIGHT_ANTI;
            case RIGHT_ANTI -> ANTI;
            case NOT_IN -> RIGHT_NOT_IN;
            case RIGHT_NOT_IN -> NOT_IN;
            case MARK -> RIGHT_MARK;
            case RIGHT_MARK -> MARK;
            case EXISTS -> RIGHT_EXISTS;
            case RIGHT_EXISTS -> EXISTS;
            case SCALAR -> RIGHT_SCALAR;
            case RIGHT_SCALAR -> SCALAR;
        };
    }
}
